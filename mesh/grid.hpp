#pragma once

#include <array>

#include "mesh/mirror.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// The staggered grid, absorbing cells included. Index i stands for the node i and for the half
/// node i + 1/2.
struct Grid {
  std::array<int, 3> size{};
  Vec3 corner{};  // of node 0
  double spacing = 0;
  double time_step = 0;
  Boundaries boundaries;

  explicit Grid(const Scenario& scenario)
      : spacing(scenario.domain.spacing),
        time_step(scenario.time_step),
        boundaries(scenario.boundaries) {
    for (int axis = 0; axis < 3; ++axis) {
      const int before = boundaries.cells_before(axis);
      size[axis] = before + scenario.domain.nodes[axis] + boundaries.cells_after();
      corner[axis] = scenario.domain.corner[axis] - before * spacing;
    }
  }

  [[nodiscard]] double position(int axis, double index) const {
    return corner[axis] + index * spacing;
  }
  [[nodiscard]] Vec3 position(int i, int j, int k) const {
    return {position(0, i), position(1, j), position(2, k)};
  }
  /// Counted from the index `origin`.
  [[nodiscard]] Mirrors mirrors(int axis, int origin = 0) const {
    return {-origin, size[axis] - 1 - origin, boundaries.cells_before(axis) == 0,
            boundaries.cells_after() == 0};
  }
};

/// Whether a field lies on the half nodes of an axis.
constexpr bool on_half_nodes(Field field, int axis) {
  switch (field) {
    case Field::vx: return axis == 0;
    case Field::vy: return axis == 1;
    case Field::vz: return axis == 2;
    case Field::sxy: return axis != 2;
    case Field::sxz: return axis != 1;
    case Field::syz: return axis != 0;
    default: return false;
  }
}

}  // namespace starquake
