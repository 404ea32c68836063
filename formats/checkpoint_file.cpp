#include "formats/checkpoint_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <numeric>
#include <vector>

#include "formats/json_file.hpp"
#include "support/hash.hpp"
#include "support/parallel.hpp"
#include "support/sizes.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

constexpr int kCheckpointFormat = 1;
constexpr const char* kKind = "starquake checkpoint";
constexpr std::int64_t kFloatBytes = sizeof(float);
constexpr std::int64_t kLongestHeader = 1 << 16;

}  // namespace

CheckpointWriter::CheckpointWriter(const std::filesystem::path& path,
                                   const CheckpointHeader& header, const Ranks& ranks)
    : ranks_(ranks), path_(path), floats_(header.floats) {
  const std::string line = Json{{"kind", kKind},
                                {"format", kCheckpointFormat},
                                {"version", kVersion},
                                {"step", header.step},
                                {"floats", header.floats},
                                {"case", header.case_parts},
                                {"driven_peak", header.driven_peak},
                                {"frames", header.snapshots.frames},
                                {"frames_checksum", header.snapshots.checksum}}
                               .dump() +
                           "\n";
  first_byte_ = std::ssize(line);
  ranks.on_first([&] {
    file_ = std::make_unique<RandomAccessFile>(path, RandomAccessFile::Mode::create);
    file_->write(0, std::as_bytes(std::span(line)));
    checksum_ = hash_text(line);
  });
  ranks.together([&] {
    if (!file_) file_ = std::make_unique<RandomAccessFile>(path, RandomAccessFile::Mode::update);
  });
}

void CheckpointWriter::write(std::int64_t at, std::span<const float> values) {
  file_->write(first_byte_ + at * kFloatBytes, std::as_bytes(values));
  checksum_ += hash_floats(at, values);
}

void CheckpointWriter::commit() {
  const std::vector<std::uint64_t> parts = ranks_.gather(checksum_.load());
  ranks_.together([&] {
    const std::uint64_t checksum = std::accumulate(parts.begin(), parts.end(), std::uint64_t{0});
    if (ranks_.is_first())
      file_->write(first_byte_ + floats_ * kFloatBytes, std::as_bytes(std::span(&checksum, 1)));
    sync_path(path_);
  });
}

CheckpointReader::CheckpointReader(const std::filesystem::path& path, const Ranks& ranks)
    : name_(path.string()) {
  constexpr std::int64_t kPiece = 1 << 18;
  std::atomic<std::uint64_t> checksum = 0;
  std::uint64_t expected = 0;
  ranks.together([&] {
    file_ = std::make_unique<RandomAccessFile>(path, RandomAccessFile::Mode::read);
    expected = 0 - hash_text(read_header());
    expected += read_end();
    const std::int64_t pieces = divide_up(header_.floats, kPiece);
    const std::int64_t first = pieces * ranks.rank() / ranks.count();
    const std::int64_t end = pieces * (ranks.rank() + 1) / ranks.count();
    parallel_for(end - first, available_threads(), [&](std::size_t piece) {
      const std::int64_t at = (first + static_cast<std::int64_t>(piece)) * kPiece;
      std::vector<float> values(std::min(kPiece, header_.floats - at));
      read(at, values);
      checksum += hash_floats(at, values);
    });
  });
  for (const std::uint64_t part : ranks.all_gather(checksum.load())) expected -= part;
  if (expected != 0) refuse("its checksum is wrong");
}

std::uint64_t CheckpointReader::read_end() const {
  std::uint64_t expected = 0;
  const std::int64_t data_bytes = file_->size() - first_byte_ - std::int64_t{sizeof expected};
  if (header_.floats < 0 || data_bytes % kFloatBytes != 0 ||
      data_bytes / kFloatBytes != header_.floats) {
    refuse(fmt::format("its {} bytes are not those of the {} values that it announces",
                       file_->size(), header_.floats));
  }
  file_->read(first_byte_ + data_bytes, std::as_writable_bytes(std::span(&expected, 1)));
  return expected;
}

std::string CheckpointReader::read_header() {
  std::string line(std::min(kLongestHeader, file_->size()), '\0');
  file_->read(0, std::as_writable_bytes(std::span(line)));
  line.resize(line.find('\n') + 1);
  first_byte_ = std::ssize(line);
  try {
    const Json json = Json::parse(line);
    if (json.at("kind") != kKind) refuse("it is no checkpoint");
    if (json.at("format") != kCheckpointFormat) {
      throw InputError(
          {name_},
          fmt::format("it is damaged or from a later release: this one reads format {} alone",
                      kCheckpointFormat));
    }
    for (const char* key : {"step", "floats", "frames", "frames_checksum"}) {
      if (!json.at(key).is_number_unsigned()) refuse(fmt::format("'{}' is no count", key));
    }
    header_ = {json.at("step"),
               json.at("floats"),
               {},
               json.at("driven_peak"),
               {json.at("frames"), json.at("frames_checksum")}};
    for (const auto& [part, hash] : json.at("case").items())
      header_.case_parts[part] = hash.is_number_unsigned() ? hash.get<std::uint64_t>() : 0;
  } catch (const Json::exception&) {
    refuse("its header cannot be read");
  }
  return line;
}

void CheckpointReader::expect_floats(std::int64_t floats) const {
  if (floats != header_.floats)
    refuse(fmt::format("it holds {} values, where this case has {}", header_.floats, floats));
}

void CheckpointReader::read(std::int64_t at, std::span<float> values) const {
  file_->read(first_byte_ + at * kFloatBytes, std::as_writable_bytes(values));
}

void CheckpointReader::refuse(const std::string& cause) const {
  throw InputError({name_}, "this checkpoint is damaged: " + cause);
}

}  // namespace starquake
