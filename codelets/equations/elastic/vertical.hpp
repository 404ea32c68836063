#pragma once

// The derivatives in z. At a free surface and at an interface between zones they form a
// summation-by-parts pair, which conserves a discrete energy and is reciprocal. Levels are the
// grid's indices.

#include "codelets/equations/elastic/differences.hpp"
#include "mesh/grid.hpp"

namespace starquake {

/// The weight of the nearer points along x and y, which the material carries for all axes.
inline double horizontal_near(const Grid& grid) {
  return grid.has_older_scheme ? kVerticalNear : kHorizontalNear;
}

/// How many levels lie between one and the zone's top, end 0, or its bottom.
int inward(const Grid& grid, int end, bool half, int k);

/// Whether a level lies beyond an interface.
bool is_ghost(const Grid& grid, bool half, int k);

/// A ghost level has this share of the mass and the stiffness of the one beside it.
inline constexpr double kGhostPresence = 1e-26;

/// The share of its own spacing that level k stands for.
double closure_weight(const Grid& grid, bool half, int k);

/// The share of a cell of the grid's spacing that level k stands for; 1 for a ghost.
double level_weight(const Grid& grid, bool half, int k);

/// Where the share begins of a level that counts from the domain's first. It counts in levels too.
double level_top(const Grid& grid, bool half, int level);

/// The weight at an interface of the nth half level from it.
double extrapolation_weight(int n);

/// A derivative along z, times the spacing.
struct Derivative {
  bool is_of_velocity;  // otherwise of a stress, which makes it the negative transpose
  bool to_half;         // otherwise to a node
  /// Whether an interface moves with both zones. Otherwise it moves with this one.
  bool is_coupled = true;
};

/// The coefficient of level `from` in it at level `to`.
double vertical_weight(const Grid& grid, const Derivative& derivative, int to, int from);

/// The part of all those at a level that the kernels leave to the edge table.
double row_factor(const Grid& grid, bool half, int k);

/// The coefficient of a stress in its divergence along any axis, within the zone.
double difference_weight(const Grid& grid, int axis, bool to_half, int to, int from);

/// Far from the ends, along an axis whose nearer points have that weight.
double interior_weight(double near, bool to_half, int to, int from);

}  // namespace starquake
