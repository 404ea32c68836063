#pragma once

#include <array>

#include "scenario/scenario.hpp"

namespace starquake {

/// The velocity that a step of an even number starts from, and that of an odd one.
inline constexpr std::array kVelocities{Field{0}, Field{1}, Field{2}, Field{3}, Field{4}, Field{5}};

constexpr int component_of(Field field) { return static_cast<int>(field) % 3; }

}  // namespace starquake
