#pragma once

#include "mesh/grid.hpp"

namespace starquake {

/// With fewer absorbing cells, a layer must be weak to be stable.
inline constexpr int kLeastAcousticCells = 8;

/// The convolutional PML at one node of an axis: a derivative d gains psi = b psi + a d. A second
/// derivative also needs the slopes of a and b, per cell.
struct FluidDamping {
  double a = 0;
  double b = 0;
  double a_slope = 0;
  double b_slope = 0;

  /// What that leaves of a derivative that never changes, and the slope of this share.
  [[nodiscard]] double at_rest() const { return 1 + a / (1 - b); }
  [[nodiscard]] double slope_at_rest() const { return (a_slope + a * b_slope / (1 - b)) / (1 - b); }
};

/// The absorbing layers of a fluid; docs/exploration/acoustics.md gives the formulas.
class FluidEdges {
 public:
  FluidEdges(const Grid& grid, const MediumBounds& bounds);

  [[nodiscard]] FluidDamping at(int axis, int index) const;

 private:
  /// Without the slopes. `depth` goes from 0 to 1 through the layer.
  [[nodiscard]] FluidDamping at_depth(double depth) const;

  Grid grid_;
  double peak_damping_;  // these three in 1/s
  double inner_shift_;
  double outer_shift_;
};

}  // namespace starquake
