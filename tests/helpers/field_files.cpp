#include "tests/helpers/field_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace starquake::test {
namespace {

template <class Value>
void put_at(std::string& bytes, std::size_t at, Value value, bool big_endian) {
  std::memcpy(&bytes[at], &value, sizeof value);
  if (big_endian) std::reverse(&bytes[at], &bytes[at] + sizeof value);
}

void put_fields(std::string& bytes, const std::vector<SegyField>& fields, bool big_endian) {
  for (const auto& [byte, value, width] : fields) {
    if (width == 2) put_at(bytes, byte - 1, static_cast<std::int16_t>(value), big_endian);
    if (width == 4) put_at(bytes, byte - 1, value, big_endian);
  }
}

}  // namespace

std::string case_around(std::string_view medium, std::string_view source, std::string_view more) {
  return fmt::format(R"([domain]
x = [0, 1000]
y = [-400, 400]
depth = 800
spacing = 100
origin = {{ latitude = 45, longitude = 10 }}
[time]
duration = 2
[model]
{}
[[source]]
{}
{}
)",
                     medium.empty() ? "vp = 4000\nvs = 2000\ndensity = 2500" : medium,
                     source.empty() ? "position = [300, 0, 400]\nforce = [1, 2, 3]\ntime_function "
                                      "= { shape = 'ricker', frequency = 0.7 }"
                                    : source,
                     more);
}

std::string dated(std::string text, std::string_view date) {
  return text.insert(text.find("duration"), fmt::format("origin = {}\n", date));
}

std::string bytes_of(const std::vector<float>& values, bool big_endian) {
  std::string bytes(4 * values.size(), '\0');
  for (std::size_t n = 0; n < values.size(); ++n) put_at(bytes, 4 * n, values[n], big_endian);
  return bytes;
}

std::string sac_bytes(const std::vector<float>& samples, bool big_endian) {
  std::string header(632, '\0');
  put_at(header, 0, 0.25F, big_endian);
  put_at(header, 20, -0.5F, big_endian);
  for (const auto& [at, value] :
       {std::pair{304, 6}, {316, static_cast<int>(samples.size())}, {340, 1}, {420, 1}})
    put_at(header, at, value, big_endian);
  return header + bytes_of(samples, big_endian);
}

std::string segy_bytes(const std::vector<SegyTrace>& traces, bool big_endian,
                       const std::vector<SegyField>& binary) {
  std::string bytes(3600, '\0');
  put_fields(bytes, binary, big_endian);
  put_at(bytes, 3220, static_cast<std::int16_t>(traces[0].samples.size()), big_endian);
  put_at(bytes, 3224, std::int16_t{5}, big_endian);
  for (const SegyTrace& trace : traces) {
    std::string header(240, '\0');
    put_at(header, 188, trace.inline_number, big_endian);
    put_at(header, 192, trace.crossline_number, big_endian);
    put_fields(header, trace.more, big_endian);
    bytes += header + bytes_of(trace.samples, big_endian);
  }
  return bytes;
}

}  // namespace starquake::test
