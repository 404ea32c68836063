#pragma once

#include "mesh/grid.hpp"
#include "scenario/medium.hpp"

namespace starquake {

/// What the grid's edges do at one place along an axis. In the convolutional PML, a derivative d
/// gains its memory variable psi = b psi + a d. After each step a field is multiplied by `keep`.
struct EdgeCoefficients {
  double a = 0;
  double b = 0;
  double keep_velocity = 1;
  double keep_stress = 1;
};

/// A solid's absorbing layers and rigid walls; docs/method.md gives the formulas.
class Edges {
 public:
  Edges(const Grid& grid, const MediumBounds& bounds);

  [[nodiscard]] EdgeCoefficients at(int axis, int index, bool half) const;

 private:
  [[nodiscard]] EdgeCoefficients absorbing(int axis, double depth) const;

  Grid grid_;
  double peak_damping_;  // 1/s
  double peak_shift_;    // 1/s
  double stabiliser_;
};

}  // namespace starquake
