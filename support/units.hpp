#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace starquake {

enum class Dimension : std::uint8_t { none, length, speed, density, angle, time };

/// What turns a value in that unit into SI, or an angle into degrees. It knows spellings such as
/// "km/s", "km.s-1" and "g cm^-3".
std::optional<double> unit_factor(std::string_view unit, Dimension dimension);

}  // namespace starquake
