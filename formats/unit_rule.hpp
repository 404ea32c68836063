#pragma once

#include <cfloat>
#include <cmath>

#include "scenario/material_rules.hpp"
#include "support/units.hpp"

namespace starquake {

/// Takes a model's values to SI.
struct UnitRule {
  double factor = 1;
  double below = HUGE_VAL;  // larger values stay as they are

  /// For values that come without a unit. Beside km/s, a density may be in g/cm^3 or kg/m^3.
  static UnitRule assumed(Dimension dimension, bool in_km) {
    if (!in_km || dimension == Dimension::none) return {};
    return {1e3, dimension == Dimension::density ? kUnitDivide : HUGE_VAL};
  }

  /// What a float cannot hold becomes infinite.
  [[nodiscard]] float as_float(double value) const {
    const double result = (*this)(value);
    return static_cast<float>(std::abs(result) > FLT_MAX ? result * HUGE_VAL : result);
  }
  [[nodiscard]] double operator()(double value) const {
    return value < below ? value * factor : value;
  }
};

}  // namespace starquake
