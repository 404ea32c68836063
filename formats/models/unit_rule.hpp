#pragma once

#include <cfloat>
#include <cmath>

#include "formats/common/units.hpp"
#include "scenario/medium/material_rules.hpp"

namespace starquake {

/// Takes a model's values to SI.
struct UnitRule {
  double factor = 1;
  double below = HUGE_VAL;  // larger values stay as they are

  /// For values that come without a unit, where speeds have one of that many m/s. Beside any but
  /// m/s, a density may be in g/cm^3 or kg/m^3.
  static UnitRule assumed(Dimension dimension, double speed_unit) {
    if (speed_unit == 1 || dimension == Dimension::none) return {};
    return dimension == Dimension::density ? UnitRule{1e3, kUnitDivide} : UnitRule{speed_unit};
  }

  /// What a float cannot hold becomes infinite.
  [[nodiscard]] float as_float(double value) const {
    const double result = (*this)(value);
    return static_cast<float>(std::abs(result) > FLT_MAX ? result * HUGE_VAL : result);
  }
  [[nodiscard]] double operator()(double value) const { return value * unit_of(value); }
  /// That of a missing value is the smaller numbers'.
  [[nodiscard]] double unit_of(double value) const { return value >= below ? 1 : factor; }
};

}  // namespace starquake
