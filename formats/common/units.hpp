#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "scenario/key.hpp"

namespace starquake {

enum class Dimension : std::uint8_t { none, length, speed, density, angle, time };

inline constexpr double kFoot = 0.3048;

/// What turns a value in that unit into SI, or an angle into degrees. It knows all that UDUNITS
/// does, and what people write besides, such as "g/cc" and "km_s".
std::optional<double> unit_factor(std::string_view unit, Dimension dimension);

/// The same for a key that names a length or a speed, if it is given. Throws InputError.
std::optional<double> read_unit(const Text& key, Dimension dimension);

/// Whether a text is a unit of any of those dimensions.
bool is_unit(std::string_view text);

}  // namespace starquake
