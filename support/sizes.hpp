#pragma once

#include <string>

namespace starquake {

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
  return divide_up(value, multiple) * multiple;
}

/// "1.5 GiB"
std::string format_bytes(double bytes);

/// "21.3 billion"
std::string format_count(double count);

/// "0.42 s", "12 s", "3 min 05 s", "2 h 10 min"
std::string format_duration(double seconds);

}  // namespace starquake
