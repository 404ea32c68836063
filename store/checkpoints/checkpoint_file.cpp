#include "store/checkpoints/checkpoint_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "store/common/zoning_json.hpp"
#include "support/numerics/hash.hpp"
#include "support/system/parallel.hpp"
#include "support/text/json_file.hpp"
#include "support/text/sizes.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

constexpr const char* kKind = "starquake checkpoint";
constexpr std::int64_t kFloatBytes = sizeof(float);
constexpr std::int64_t kLongestHeader = 1 << 16;

[[noreturn]] void refuse_as_damaged(const std::string& name, const std::string& cause) {
  throw InputError({name}, "this checkpoint is damaged: " + cause);
}

std::string first_line(const RandomAccessFile& file) {
  std::string line(std::min(kLongestHeader, file.size()), '\0');
  file.read(0, std::as_writable_bytes(std::span(line)));
  line.resize(line.find('\n') + 1);
  return line;
}

CheckpointHeader parse_header(const std::string& line, const std::string& name) try {
  const Json json = Json::parse(line);
  if (json.at("kind") != kKind) refuse_as_damaged(name, "it is no checkpoint");
  if (!json.at("format").is_number_unsigned() || json.at("format") < 1 ||
      json.at("format") > kCheckpointFormat) {
    throw InputError(
        {name},
        fmt::format("it is damaged or from a later release: this one reads formats up to {}",
                    kCheckpointFormat));
  }
  const auto count = [&](const char* key) -> const Json& {
    if (!json.at(key).is_number_unsigned())
      refuse_as_damaged(name, fmt::format("'{}' is no count", key));
    return json.at(key);
  };
  CheckpointHeader header{.format = json.at("format"),
                          .step = count("step"),
                          .floats = count("floats"),
                          .snapshots = {count("frames"), count("frames_checksum")}};
  for (const auto& [part, hash] : json.at("case").items())
    header.case_parts[part] = hash.is_number_unsigned() ? hash.get<std::uint64_t>() : 0;
  if (json.at("format") == 1) {
    header.motion_steps = header.step;
    return header;
  }
  header.beginning = {json.at("time_step"),
                      count("absorbing_cells"),
                      optional_at<Attenuation::Frequencies>(json, "mechanisms"),
                      json.at("older_scheme"),
                      header.format < 3 || json.at("wide_relaxation").get<bool>(),
                      header.format < 4 ? Zoning{} : zoning_from(json.at("zoning")),
                      header.format < 5 || json.at("older_weights").get<bool>()};
  // These shape the plan before the checksum is known.
  const auto is_frequency = [](double value) { return value > 0 && std::isfinite(value); };
  const auto mechanisms = header.beginning->mechanisms.value_or(Attenuation::Frequencies{1, 1, 1});
  if (count("absorbing_cells") > kMaxAbsorbingCells ||
      !std::ranges::all_of(mechanisms, is_frequency) ||
      (mechanisms.size() != 3 && (mechanisms.size() != 2 || header.format < 3)))
    refuse_as_damaged(name, "its header has impossible values");
  header.motion_steps = count("motion_steps");
  header.energy = {json.at("driven_energy"), json.at("least_energy")};
  return header;
} catch (const Json::exception&) {
  refuse_as_damaged(name, "its header cannot be read");
}

}  // namespace

std::optional<CheckpointHeader> peek_at_checkpoint(const std::filesystem::path& path) try {
  return parse_header(first_line(RandomAccessFile(path, RandomAccessFile::Mode::read)),
                      path.string());
} catch (const InputError&) {
  return std::nullopt;
}

CheckpointWriter::CheckpointWriter(const std::filesystem::path& path,
                                   const CheckpointHeader& header, const Ranks& ranks)
    : ranks_(ranks), path_(path), floats_(header.floats) {
  const Beginning beginning = header.beginning.value_or(Beginning{});
  const std::string line = Json{{"kind", kKind},
                                {"format", kCheckpointFormat},
                                {"version", kVersion},
                                {"step", header.step},
                                {"floats", header.floats},
                                {"case", header.case_parts},
                                {"time_step", beginning.time_step},
                                {"absorbing_cells", beginning.absorbing_cells},
                                {"mechanisms", or_null(beginning.mechanisms)},
                                {"older_scheme", beginning.has_older_scheme},
                                {"wide_relaxation", beginning.has_wide_relaxation},
                                {"zoning", zoning_json(beginning.zoning)},
                                {"older_weights", beginning.has_older_weights},
                                {"motion_steps", header.motion_steps},
                                {"driven_energy", header.energy.driven},
                                {"least_energy", header.energy.least},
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
    const std::string line = first_line(*file_);
    first_byte_ = std::ssize(line);
    header_ = parse_header(line, name_);
    expected = read_end() - hash_text(line);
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

void CheckpointReader::expect_floats(std::int64_t floats) const {
  if (floats != header_.floats)
    refuse(fmt::format("it holds {} values, where this case has {}", header_.floats, floats));
}

void CheckpointReader::read(std::int64_t at, std::span<float> values) const {
  file_->read(first_byte_ + at * kFloatBytes, std::as_writable_bytes(values));
}

void CheckpointReader::refuse(const std::string& cause) const { refuse_as_damaged(name_, cause); }

}  // namespace starquake
