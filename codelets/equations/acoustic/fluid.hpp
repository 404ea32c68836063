#pragma once

#include <functional>
#include <span>
#include <vector>

#include "mesh/averaging.hpp"
#include "mesh/step_integrals.hpp"

namespace starquake {

/// The scheme is stable for any arrangement of densities within a ratio of 10.
inline constexpr double kMaxDensityRatio = 8;

inline constexpr SourceTiming kPressureTiming{.offset = -0.5};

/// Whether a fluid's density varies.
bool has_density_term(const Scenario& scenario);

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

  [[nodiscard]] bool has_one_density() const { return has_one_density_; }
  /// Beyond a closed side lies its mirror image.
  [[nodiscard]] std::vector<FluidNode> nodes(const NodeBox& box) const;
  /// The square of the gain, between the nodes too.
  [[nodiscard]] double relative_density(const Vec3& position) const;

  /// A misfit's derivatives by the logarithms of a node's.
  struct ByNode {
    double vp = 0;
    double gain = 0;
  };
  /// Takes those of a box, which it asks for with the box's nodes, to the model's samples.
  void pull_back(const NodeBox& box,
                 const std::function<std::vector<ByNode>(std::span<const FluidNode>)>& by_nodes,
                 SampleSums& sums) const;
  /// The same, and faster, if it has_one_density(). Those by the nodes' 1 / vp^2 are the factor
  /// times a column's values.
  void pull_back_slownesses(const NodeBox& box,
                            const std::function<const float*(int i, int j)>& by_column,
                            double factor, SampleSums& sums) const;
  /// The same for a derivative by the logarithm of relative_density().
  void pull_back(const Vec3& position, double by, SampleSums& sums) const;

 private:
  [[nodiscard]] FluidNode node_of(double density, double vp) const;
  /// The points whose densities make that of a position, with their weights.
  [[nodiscard]] std::vector<std::pair<Vec3, double>> around(const Vec3& position) const;

  Grid grid_;
  const Medium& medium_;
  Averaging averaging_;
  double least_density_;
  bool has_gain_;  // that differs from 1 anywhere
  bool has_one_density_;
};

}  // namespace starquake
