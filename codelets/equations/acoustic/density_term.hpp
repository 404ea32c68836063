#pragma once

#include <array>
#include <span>
#include <vector>

#include "codelets/equations/acoustic/edges.hpp"
#include "codelets/equations/acoustic/fluid.hpp"
#include "codelets/equations/acoustic/kernels.hpp"

namespace starquake {

/// The density's term in a box, from s = 1 / gain at all the nodes that its stencils reach.
class DensityTerm {
 public:
  /// The first `flat_axes` are those along which nothing varies.
  DensityTerm(const Grid& grid, const FluidEdges& edges, const NodeBox& own, int flat_axes);

  [[nodiscard]] const NodeBox& around() const { return around_; }
  void take(std::span<const FluidNode> nodes);

  /// -h^2 laplacian(s) / s
  [[nodiscard]] double restoring(int i, int j, int k) const;
  /// From a misfit's derivative by that, adds to those by the logarithms of the gains around().
  void pull_back(int i, int j, int k, double by, std::span<double> by_gains) const;

 private:
  /// The weights of a node's neighbours along one axis, from -kReach on.
  using Weights = std::array<double, 2 * acoustic::kReach + 1>;

  static Weights weights_at_rest(const FluidDamping& damping);
  /// Calls body(weight, floats from the node to the neighbour).
  template <class Body>
  void for_each_neighbour(const std::array<int, 3>& node, const Body& body) const;

  NodeBox own_;
  NodeBox around_;
  int flat_axes_;
  std::array<std::vector<Weights>, 3> weights_;
  std::vector<float> values_;
};

}  // namespace starquake
