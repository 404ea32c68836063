#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "codelets/equations/elastic/normal_form.hpp"
#include "codelets/equations/elastic/solid_cell.hpp"
#include "codelets/equations/elastic/terrain/shapes.hpp"
#include "mesh/averaging.hpp"

namespace starquake {

/// A misfit's derivatives by a SolidCell.
struct BySolidCell {
  Vec3 density{};
  ByNormalModuli normal;
  std::array<ByLossy, 3> shear;
};

/// A solid medium at the points of the staggered grid.
class Solid {
 public:
  /// The scenario must outlive it.
  explicit Solid(const Scenario& scenario, int zone = 0);

  /// Whether the values at the nodes tell all of the medium on a grid.
  static bool is_smooth(const Scenario& scenario, const Grid& grid);

  /// For layers and sharp models. The kernels average a smooth one themselves.
  [[nodiscard]] std::vector<SolidCell> cells(const NodeBox& box) const;

  /// In a curved zone it has the zone's nominal depths, as the second gives them to a position.
  [[nodiscard]] const Medium& medium() const { return medium_; }
  [[nodiscard]] Vec3 nominal(const Vec3& position) const {
    return grid_.is_curved ? shapes().nominal(position) : position;
  }
  /// Only for a grid that has them.
  [[nodiscard]] const Shapes& shapes() const { return *shapes_; }
  [[nodiscard]] bool is_smooth() const { return is_smooth_; }
  /// Its materials at the nodes of a column, from `first` down.
  void sample_nodes(int i, int j, int first, std::span<Material> nodes) const;

  /// c13 / c33 or c23 / c33, by the axis: lambda / (lambda + 2 mu) in a single material.
  [[nodiscard]] std::vector<double> couplings(const NodeBox& box, int axis) const;

  /// Takes the derivatives by the cells of a box to the model's samples. It asks for them in the
  /// box's order, and tells each its moduli.
  using ByCell = std::function<BySolidCell(int i, int j, int k, const NormalModuli& moduli)>;
  void pull_back(const NodeBox& box, const ByCell& by_cell, SampleSums& sums) const;
  /// The same for what cells() gives, also where the kernels average by themselves.
  void pull_back_cells(const NodeBox& box, const ByCell& by_cell, SampleSums& sums) const;

 private:
  struct Channels;

  void pull_back_nodes(const NodeBox& box, const ByCell& by_cell, SampleSums& sums) const;

  Grid grid_;
  std::unique_ptr<const Shapes> shapes_;
  std::unique_ptr<const RemappedMedium> flattened_;  // in a curved zone
  std::vector<double> depths_;                       // of its levels
  const Medium& medium_;
  Averaging averaging_;
  bool is_smooth_;
};

}  // namespace starquake
