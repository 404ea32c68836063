#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>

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

/// One zone of the staggered grid, with its absorbing cells and ghost levels. Index i stands for
/// the node i and for the half node i + 1/2.
struct Grid {
  std::array<int, 3> size{};
  int zone = 0;
  int ratio = 1;     // of its spacing to the domain's
  int fineness = 1;  // its columns along x or y for each of the last zone's
  Vec3 corner{};     // of node 0, on a uniform grid
  double spacing = 0;
  double time_step = 0;
  Boundaries boundaries;                          // only the first zone has a free surface
  std::array<std::array<int, 2>, 3> absorbing{};  // cells before and after the domain
  std::array<bool, 2> is_open{};      // whether another zone lies above it, and below it
  std::array<int, 2> ratio_across{};  // of the wider spacing to the finer, there
  std::array<int, 2> shown{};         // the domain's levels [begin, end) that may lie in it
  std::optional<LevelDepths> depths;  // unless the grid is uniform
  bool is_water = false;
  bool is_curved = false;
  bool has_shapes = false;  // it is a terrain's water or ground, whose columns each have their own
  std::array<bool, 2> is_floor{};  // whether water meets a solid at that end
  double first_shown = 0;          // the depth of the domain's first level
  bool has_older_scheme = false;
  bool has_older_weights = false;

  explicit Grid(const Scenario& scenario, int of_zone = 0);

  /// Whether its top is a free surface that holds szz at 0.
  [[nodiscard]] bool has_flat_surface() const {
    return boundaries.free_surface && !is_curved && !is_water;
  }

  /// Its first and last nodes in the domain.
  [[nodiscard]] int first(int axis) const {
    return absorbing[axis][0] + (axis == 2 && is_open[0] ? 1 : 0);
  }
  [[nodiscard]] int last(int axis) const {
    return size[axis] - 1 - absorbing[axis][1] - (axis == 2 && is_open[1] ? 1 : 0);
  }

  /// Depths are the zone's nominal ones.
  [[nodiscard]] double position(int axis, double index) const;
  [[nodiscard]] Vec3 position(int i, int j, int k) const {
    return {position(0, i), position(1, j), position(2, k)};
  }
  [[nodiscard]] double index_at(int axis, double position) const;
  /// That of the levels at an index, over the spacing in x and y.
  [[nodiscard]] double level_spacing(double index) const;
  /// Whether that is 1 everywhere.
  [[nodiscard]] bool has_even_levels() const;

  /// The index of the domain's node that is nearest. Absorbing cells take their medium from it.
  [[nodiscard]] int in_domain(int axis, int index) const {
    return std::clamp(index, first(axis), last(axis));
  }
  /// The indices [low, high) that lie in no absorbing layer, and not within `reach` nodes of one.
  [[nodiscard]] std::array<int, 2> between_layers(int axis, int reach) const {
    const auto [before, after] = absorbing[axis];
    const int low = before > 0 ? before + reach : 0;
    return {low, std::max(low, size[axis] - (after > 0 ? after + reach : 0))};
  }

  /// Counted from the index `origin`.
  [[nodiscard]] Mirrors mirrors(int axis, int origin = 0) const {
    return {-origin, size[axis] - 1 - origin, absorbing[axis][0] == 0, absorbing[axis][1] == 0};
  }
};

}  // namespace starquake
