#include "formats/common/segy_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstring>
#include <vector>

#include "formats/common/units.hpp"
#include "support/error.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

template <class Sample>
void convert(const std::vector<char>& bytes, std::size_t first, std::span<double> values) {
  for (std::size_t n = 0; n < values.size(); ++n) {
    Sample sample{};
    std::memcpy(&sample, &bytes[(first + n) * sizeof sample], sizeof sample);
    values[n] = sample;
  }
}

}  // namespace

bool is_segy(const std::filesystem::path& path) {
  return contains({".sgy", ".segy", ".seg"}, lower_case(path.extension().string()));
}

int SegyReader::Header::operator[](int byte) const {
  const auto within = [&](int first, int last) { return byte >= first && byte <= last; };
  const bool is_short = within(29, 35) || within(69, 71) || within(89, 179) || within(201, 203) ||
                        within(209, 217) || byte == 223 || within(229, 231) || byte > 237;
  return number(byte, is_short ? 2 : 4);
}

int SegyReader::Header::number(int byte, int width) const {
  std::uint32_t bits = 0;
  for (int n = 0; n < width; ++n)
    bits =
        bits << 8U | static_cast<std::uint8_t>(bytes[byte - 1 + (big_endian ? n : width - 1 - n)]);
  return width == 2 ? static_cast<std::int16_t>(bits) : static_cast<std::int32_t>(bits);
}

double SegyReader::Header::scaled(int byte, int scalar_byte) const {
  const double value = (*this)[byte];
  const int scalar = (*this)[scalar_byte];
  return scalar < 0 ? value / -scalar : value * std::max(1, scalar);
}

bool SegyReader::Header::is_dead() const {
  const int kind = (*this)[SEGY_TR_TRACE_ID];
  return kind == 2 || kind == 3;  // or a dummy
}

SegyReader::SegyReader(const std::filesystem::path& path, std::optional<bool> big_endian)
    : name_(path.string()),
      raw_(path, RandomAccessFile::Mode::read),
      file_(segy_open(path.c_str(), "rb")) {
  if (!file_) refuse("cannot read it: " + system_error_text());
  const SegyBinaryHeader binary = read_binary_header(big_endian);
  const auto field = [&](int byte) {
    std::int32_t value = 0;
    segy_get_bfield(binary.data(), byte, &value);
    return value;
  };
  unit_ = field(SEGY_BIN_MEASUREMENT_SYSTEM) == 2 ? kFoot : 1;
  is_first_revision_ = field(SEGY_BIN_SEGY_REVISION) == 0;
  interval_ = field(SEGY_BIN_INTERVAL);

  // Revision 0 may have anything in the count of extended headers, but some writers that do count
  // them leave the revision at 0.
  const int samples = segy_samples(binary.data()) & 0xFFFF;
  const int extended = field(SEGY_BIN_EXT_HEADERS);
  if (fits(extended, samples) || (is_first_revision_ && fits(0, samples))) return;
  if (extended < 0) refuse("it does not say how many extended headers it has");
  refuse(
      fmt::format("its {} bytes do not hold whole traces of the {} samples that its header "
                  "announces",
                  raw_.size(), samples));
}

SegyBinaryHeader SegyReader::read_binary_header(std::optional<bool> big_endian) {
  SegyBinaryHeader header{};
  if (segy_binheader(file_.get(), header.data()) != SEGY_OK)
    refuse("it is too short for a SEG-Y file");
  // A format's code fits in one byte, which tells their order.
  big_endian_ = big_endian.value_or((segy_format(header.data()) & 0xFF) != 0);
  const int order = big_endian_ ? SEGY_MSB : SEGY_LSB;
  segy_set_format(file_.get(), order | int{SEGY_IEEE_FLOAT_4_BYTE});
  segy_binheader(file_.get(), header.data());
  format_ = segy_format(header.data());
  if (format_ < SEGY_IBM_FLOAT_4_BYTE || format_ == SEGY_FIXED_POINT_WITH_GAIN_4_BYTE ||
      (format_ > SEGY_IEEE_FLOAT_4_BYTE && format_ != SEGY_SIGNED_CHAR_1_BYTE)) {
    refuse(fmt::format("its samples have format {}; those that can be read are 1, 2, 3, 5 and 8",
                       format_));
  }
  segy_set_format(file_.get(), order | format_);
  return header;
}

bool SegyReader::fits(int extended_headers, int samples) {
  first_trace_ = SEGY_BINARY_HEADER_SIZE + (1L + extended_headers) * SEGY_TEXT_HEADER_SIZE;
  const std::int64_t bytes = raw_.size() - first_trace_;
  if (extended_headers < 0 || bytes < SEGY_TRACE_HEADER_SIZE) return false;
  samples_ = samples > 0 ? samples : header(0)[SEGY_TR_SAMPLE_COUNT] & 0xFFFF;
  trace_bytes_ = segy_trsize(format_, samples_);
  const int each = SEGY_TRACE_HEADER_SIZE + trace_bytes_;
  if (bytes % each != 0 || bytes / each > INT_MAX) return false;
  traces_ = static_cast<int>(bytes / each);
  // A count that fits by chance would lose the first traces, so the headers must be text.
  if (extended_headers == 0 || !is_first_revision_) return true;
  std::array<char, SEGY_TRACE_HEADER_SIZE> text{};
  raw_.read(SEGY_TEXT_HEADER_SIZE + SEGY_BINARY_HEADER_SIZE,
            std::as_writable_bytes(std::span(text)));
  const auto zeros = std::ranges::count(text, '\0');
  return zeros == 0 || zeros == std::ssize(text);
}

SegyReader::Header SegyReader::header(int trace) const {
  Header header{.big_endian = big_endian_};
  raw_.read(first_trace_ + std::int64_t{trace} * (SEGY_TRACE_HEADER_SIZE + trace_bytes_),
            std::as_writable_bytes(std::span(header.bytes)));
  return header;
}

void SegyReader::read(int trace, int first, std::span<double> values) const {
  std::vector<char> bytes(trace_bytes_);
  if (segy_readtrace(file_.get(), trace, bytes.data(), first_trace_, trace_bytes_) != SEGY_OK)
    refuse(fmt::format("trace {} cannot be read", trace + 1));
  segy_to_native(format_, samples_, bytes.data());
  switch (format_) {
    case SEGY_SIGNED_INTEGER_4_BYTE: return convert<std::int32_t>(bytes, first, values);
    case SEGY_SIGNED_SHORT_2_BYTE: return convert<std::int16_t>(bytes, first, values);
    case SEGY_SIGNED_CHAR_1_BYTE: return convert<std::int8_t>(bytes, first, values);
    default: return convert<float>(bytes, first, values);
  }
}

void SegyReader::refuse(const std::string& cause) const { throw InputError({name_}, cause); }

}  // namespace starquake
