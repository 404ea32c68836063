#pragma once

// The derivatives in z. Under a free surface they form a summation-by-parts pair, which conserves
// a discrete energy and is reciprocal.

#include "codelets/equations/elastic/differences.hpp"
#include "mesh/grid.hpp"

namespace starquake {

/// The weight of the nearer points along x and y, which the material carries for all axes.
inline double horizontal_near(const Grid& grid) {
  return grid.has_older_scheme ? kVerticalNear : kHorizontalNear;
}

/// The share of a cell that level k stands for.
double level_weight(const Grid& grid, bool half, int k);

/// Where that share begins, in cells below node 0.
double level_top(const Grid& grid, bool half, int k);

/// The coefficient of node `from` in h d/dz at half node `to`.
double forward_coefficient(const Grid& grid, int to, int from);

/// The coefficient of half node `from` in h d/dz at node `to`.
double backward_coefficient(const Grid& grid, int to, int from);

/// Either of those, or the same along x or y. It goes to a half node, or else to a node.
double difference_weight(const Grid& grid, int axis, bool to_half, int to, int from);

}  // namespace starquake
