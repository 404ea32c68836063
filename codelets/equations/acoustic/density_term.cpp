#include "codelets/equations/acoustic/density_term.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {

using acoustic::kReach;

/// They are those that the kernels apply to a field at rest, absorbing layers included. A constant
/// pressure is then a solution, and no solution near it can grow.
DensityTerm::Weights DensityTerm::weights_at_rest(const FluidDamping& damping) {
  const double share = damping.at_rest();
  Weights weights{};
  for (int distance = -kReach; distance <= kReach; ++distance) {
    const double first = std::copysign(1.0, distance) * acoustic::first(std::abs(distance));
    weights[kReach + distance] =
        share * (share * acoustic::second(std::abs(distance)) + damping.slope_at_rest() * first);
  }
  return weights;
}

DensityTerm::DensityTerm(const Grid& grid, const FluidEdges& edges, const NodeBox& own,
                         int flat_axes)
    : own_(own), around_(own), flat_axes_(flat_axes) {
  for (int axis = flat_axes; axis < 3; ++axis) {
    around_.first[axis] -= kReach;
    around_.count[axis] += 2 * kReach;
    for (int index = own.first[axis]; index < own.end(axis); ++index)
      weights_[axis].push_back(
          weights_at_rest(edges.at(axis, std::min(index, grid.size[axis] - 1))));
  }
}

void DensityTerm::take(std::span<const FluidNode> nodes) {
  for (const FluidNode& node : nodes) values_.push_back(static_cast<float>(1 / node.gain));
}

template <class Body>
void DensityTerm::for_each_neighbour(const std::array<int, 3>& node, const Body& body) const {
  const std::array<std::ptrdiff_t, 3> steps{std::ptrdiff_t{around_.count[1]} * around_.count[2],
                                            around_.count[2], 1};
  for (int axis = flat_axes_; axis < 3; ++axis) {
    const Weights& weights = weights_[axis][node[axis] - own_.first[axis]];
    for (int n = -kReach; n <= kReach; ++n) body(weights[kReach + n], n * steps[axis]);
  }
}

double DensityTerm::restoring(int i, int j, int k) const {
  const float* here = &values_[around_.place(i, j, k)];
  double sum = 0;
  for_each_neighbour({i, j, k}, [&](double weight, std::ptrdiff_t apart) {
    sum += weight * (here[apart] - *here);
  });
  return -sum / *here;
}

void DensityTerm::pull_back(int i, int j, int k, double by, std::span<double> by_gains) const {
  const float* here = &values_[around_.place(i, j, k)];
  double* by_here = &by_gains[around_.place(i, j, k)];
  const double scaled = by / *here;
  double sum = 0;
  for_each_neighbour({i, j, k}, [&](double weight, std::ptrdiff_t apart) {
    const double share = scaled * weight * here[apart];
    by_here[apart] += share;
    sum += share;
  });
  *by_here -= sum;
}

}  // namespace starquake
