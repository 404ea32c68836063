#pragma once

// A solid's absorbing layers and rigid walls; docs/seismology/method.md gives the formulas.

#include <array>
#include <functional>

#include "mesh/grid.hpp"

namespace starquake {

/// What the grid's edges do at one place along an axis.
struct EdgeCoefficients {
  double stretch = 1;      // kappa, which divides the derivatives along the axis
  double filter = 0;       // gamma
  double long_filter = 0;  // the same for that of longer waves, in all zones but the last
};

EdgeCoefficients edge_at(const Grid& grid, int axis, int index, bool half);

/// Whether a component of the velocity is held at 0 there. A rigid wall lies on the outermost
/// nodes, and the last half node is beyond it.
bool is_on_wall(const Grid& grid, int component, const std::array<int, 3>& index);

/// The weights of the points from 3 before to 3 after in what the filter adds to a velocity, over
/// the Courant number there. impedance(index) is that of the wave, and only its ratios matter.
std::array<double, 7> filter_weights(const Grid& grid, int axis, int index, bool half,
                                     const std::function<double(int)>& impedance);

}  // namespace starquake
