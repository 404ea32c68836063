#pragma once

#include "scenario/scenario.hpp"

namespace starquake {

struct SolidField {
  static constexpr Field vx{0}, vy{1}, vz{2}, sxx{3}, syy{4}, szz{5}, sxy{6}, sxz{7}, syz{8};
};

constexpr bool is_velocity(Field field) { return field <= SolidField::vz; }

/// Whether a field lies on the half nodes of an axis.
constexpr bool on_half_nodes(Field field, int axis) {
  const int number = static_cast<int>(field);
  if (is_velocity(field)) return axis == number;
  return field >= SolidField::sxy && axis != static_cast<int>(SolidField::syz) - number;
}

}  // namespace starquake
