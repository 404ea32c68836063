#pragma once

#include <array>
#include <vector>

#include "codelets/equations/elastic/solid_cell.hpp"
#include "mesh/cell_filter.hpp"
#include "mesh/grid.hpp"

namespace starquake {

struct FluidCell {
  double density = 0;
  double vp = 0;
};

/// A medium as the grid's points feel it: averaged by Backus's rule along z, then y, then x, so
/// that an interface lies where it is. No value depends on the box that is asked for.
class Averaging {
 public:
  /// The scenario must outlive it.
  explicit Averaging(const Scenario& scenario);

  // A box may reach beyond the grid: past a closed side lies its mirror image.
  /// For layers and sharp models. The kernels average a smooth one themselves.
  [[nodiscard]] std::vector<SolidCell> solid(const NodeBox& box) const;
  [[nodiscard]] std::vector<FluidCell> fluid(const NodeBox& box) const;

  /// Whether a solid is such a smooth model.
  [[nodiscard]] bool is_smooth() const { return is_smooth_; }
  /// Its materials at the nodes of a column, from `first` down.
  void sample_nodes(int i, int j, int first, std::span<Material> nodes) const;

  /// The densities that the updates use for a velocity along an axis.
  [[nodiscard]] std::vector<double> densities(const NodeBox& box, int axis) const;
  /// c13 / c33 or c23 / c33, by the axis: lambda / (lambda + 2 mu) in a single material.
  [[nodiscard]] std::vector<double> couplings(const NodeBox& box, int axis) const;

 private:
  class Region;

  /// The node of the whole model that a grid index takes its medium from.
  [[nodiscard]] int node_of(int axis, int index) const;
  [[nodiscard]] CellFilter::Cell cell_at(int axis, bool half, int node) const;
  [[nodiscard]] CellFilter filter(int axis, bool half, int first, int count) const;
  [[nodiscard]] bool is_mirrored(int axis, bool at_end) const;

  Grid grid_;
  const Medium& medium_;
  const Domain& whole_;
  std::array<int, 3> offset_{};  // from a grid index to a node of that
  bool is_fluid_;
  bool is_smooth_;
  bool has_points_;
  double top_speed_;  // that the time step allows
  std::array<std::vector<double>, 3> joints_;
};

}  // namespace starquake
