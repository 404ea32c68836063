#pragma once

#include <cstdint>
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

/// "1 step", "2 steps"
std::string counted(std::int64_t count, std::string_view noun);

/// "12.5%"
std::string format_share(double share);

/// To three digits: "420 ms", "12.5 s", "3.1 µs"
std::string format_seconds(double seconds);

/// To three digits: "420 mJ", "12.5 kJ"
std::string format_joules(double joules);

/// "0.42 s", "12 s", "3 min 05 s", "2 h 10 min"
std::string format_duration(double seconds);

}  // namespace starquake
