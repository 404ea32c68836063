#include "support/text/sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/text/text.hpp"

namespace starquake {
namespace {

template <std::size_t kCount>
std::string with_unit(double value, double base, const std::array<const char*, kCount>& units) {
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < kCount; ++unit) value /= base;
  return fmt::format("{:.3g}{}", value, units[unit]);
}

}  // namespace

std::optional<double> parse_bytes(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> number = parse_number(text.substr(0, digits));
  if (!number) return std::nullopt;
  const std::string unit = lower_case(trim(text.substr(digits)));
  double scale = 1;
  for (const std::string prefix : {"", "k", "m", "g", "t", "p"}) {
    if (unit == prefix || unit == prefix + "b" || (scale > 1 && unit == prefix + "ib")) {
      return std::floor(*number * scale);
    }
    scale *= 1024;
  }
  return std::nullopt;
}

std::string format_bytes(double bytes) {
  return with_unit(bytes, 1024, std::array{" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"});
}

std::string format_count(double count) {
  return with_unit(count, 1000, std::array{"", " thousand", " million", " billion", " trillion"});
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_share(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string format_seconds(double seconds) {
  if (seconds >= 999.5) return fmt::format("{:.0f} s", seconds);
  return seconds == 0 ? "0 s" : with_unit(1e6 * seconds, 1000, std::array{" µs", " ms", " s"});
}

std::string format_joules(double joules) {
  return with_unit(1e3 * joules, 1000, std::array{" mJ", " J", " kJ", " MJ", " GJ"});
}

std::string format_duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.2f} s", seconds);
  const long long whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace starquake
