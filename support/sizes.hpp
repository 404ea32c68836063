#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace starquake {

inline constexpr double kMebibyte = 1 << 20;

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
  return divide_up(value, multiple) * multiple;
}

/// Bytes from "512M", "1.5G" or "12GiB", in powers of 1024; a bare number is bytes.
std::optional<double> parse_bytes(std::string_view text);

/// "1.5 GiB"
std::string format_bytes(double bytes);

/// "21.3 billion"
std::string format_count(double count);

/// "0.42 s", "12 s", "3 min 05 s", "2 h 10 min"
std::string format_duration(double seconds);

}  // namespace starquake
