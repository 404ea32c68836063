#pragma once

#include <vector>

#include "mesh/averaging.hpp"

namespace starquake {

/// The scheme is stable for any arrangement of densities within a ratio of 10.
inline constexpr double kMaxDensityRatio = 8;

/// Whether a fluid's density varies.
bool has_density_term(const Scenario& scenario);

struct FluidCell {
  double density = 0;
  double vp = 0;
};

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

  /// Beyond a closed side lies its mirror image.
  [[nodiscard]] std::vector<FluidCell> cells(const NodeBox& box) const;
  [[nodiscard]] std::vector<FluidNode> nodes(const NodeBox& box) const;
  /// The square of the gain, between the nodes too.
  [[nodiscard]] double relative_density(const Vec3& position) const;

 private:
  Grid grid_;
  const Medium& medium_;
  Averaging averaging_;
  double least_density_;
  bool has_gain_;  // that differs from 1 anywhere
};

}  // namespace starquake
