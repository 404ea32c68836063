#pragma once

#include <span>
#include <vector>

#include "mesh/grid.hpp"

namespace starquake {

/// The acoustic kernels advance q = p / gain, whose equation has no gradient of the density.
struct FluidNode {
  double vp = 0;
  double gain = 1;  // the root of the density over the medium's least
};

/// An acoustic medium at the grid's nodes.
class Fluid {
 public:
  /// The scenario must outlive it.
  explicit Fluid(const Scenario& scenario);

  /// The nodes of column (i, j) from `first` down. Beyond a closed side lies its mirror image.
  void sample(int i, int j, int first, std::span<FluidNode> nodes) const;
  /// The square of the gain, between the nodes too.
  [[nodiscard]] double relative_density(const Vec3& position) const;

 private:
  [[nodiscard]] FluidNode node_of(double vp, double density) const;
  [[nodiscard]] FluidNode level_of(std::span<const Layer> layers, int k) const;

  Grid grid_;
  const Medium& medium_;
  MediumBounds bounds_;
  bool has_gain_;                  // that differs from 1 anywhere
  std::vector<FluidNode> levels_;  // of a layered medium
};

}  // namespace starquake
