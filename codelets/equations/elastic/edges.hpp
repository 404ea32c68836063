#pragma once

// A solid's absorbing layers and rigid walls; docs/seismology/method.md gives the formulas.

#include "mesh/grid.hpp"

namespace starquake {

/// What the grid's edges do at one place along an axis.
struct EdgeCoefficients {
  double stretch = 1;  // kappa, which divides the derivatives along the axis
  double filter = 0;   // gamma
  // After each step a field is multiplied by one of these.
  double keep_velocity = 1;
  double keep_stress = 1;
};

EdgeCoefficients edge_at(const Grid& grid, int axis, int index, bool half);

}  // namespace starquake
