#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "mesh/mirror.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// A box of the grid's indices. Values in it lie with z fastest and x slowest.
struct NodeBox {
  std::array<int, 3> first{};
  std::array<int, 3> count{};

  [[nodiscard]] int end(int axis) const { return first[axis] + count[axis]; }
  [[nodiscard]] std::size_t size() const { return std::size_t{1} * count[0] * count[1] * count[2]; }
  [[nodiscard]] std::size_t place(int i, int j, int k) const {
    return (std::size_t{1} * (i - first[0]) * count[1] + (j - first[1])) * count[2] +
           (k - first[2]);
  }
  /// Calls body(i, j, k) in the order of the values.
  template <class Body>
  void for_each(const Body& body) const {
    for (int i = first[0]; i < end(0); ++i) {
      for (int j = first[1]; j < end(1); ++j) {
        for (int k = first[2]; k < end(2); ++k) body(i, j, k);
      }
    }
  }
};

/// The staggered grid, absorbing cells included. Index i stands for the node i and for the half
/// node i + 1/2.
struct Grid {
  std::array<int, 3> size{};
  Vec3 corner{};  // of node 0
  double spacing = 0;
  double time_step = 0;
  Boundaries boundaries;
  bool has_older_scheme = false;

  explicit Grid(const Scenario& scenario)
      : spacing(scenario.domain.spacing),
        time_step(scenario.time_step),
        boundaries(scenario.boundaries),
        has_older_scheme(scenario.has_older_scheme) {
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
  /// The index of the domain's node that is nearest. Absorbing cells take their medium from it.
  [[nodiscard]] int in_domain(int axis, int index) const {
    return std::clamp(index, boundaries.cells_before(axis),
                      size[axis] - boundaries.cells_after() - 1);
  }
  /// The indices [low, high) that lie in no absorbing layer, and not within `reach` nodes of one.
  [[nodiscard]] std::array<int, 2> between_layers(int axis, int reach) const {
    const int low = boundaries.cells_before(axis) > 0 ? boundaries.cells_before(axis) + reach : 0;
    const int after = boundaries.cells_after() > 0 ? boundaries.cells_after() + reach : 0;
    return {low, std::max(low, size[axis] - after)};
  }

  /// Counted from the index `origin`.
  [[nodiscard]] Mirrors mirrors(int axis, int origin = 0) const {
    return {-origin, size[axis] - 1 - origin, boundaries.cells_before(axis) == 0,
            boundaries.cells_after() == 0};
  }
};

}  // namespace starquake
