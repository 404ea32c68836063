#include "mesh/points.hpp"

#include <algorithm>

namespace starquake {
namespace {

/// Twelfth-order differences leave waves of five points, which need eight to be read. Weights
/// beyond a mirror go to its image's nodes, and the node on it gets none.
Interpolation nodes_along(const Grid& grid, int axis, double position) {
  const Mirrors mirrors = grid.mirrors(axis);
  const Interpolation open = interpolate_at(
      (position - grid.corner[axis]) / grid.spacing, mirrors.at_first ? -kMostLagrangePoints : 0,
      grid.size[axis] + (mirrors.at_last ? kMostLagrangePoints : 0), kMostLagrangePoints);
  Interpolation folded{std::clamp(open.first, 0, mirrors.last)};
  for (int n = 0; n < open.count; ++n)
    folded.first = std::min(folded.first, mirrors.of(open.first + n).index);
  for (int n = 0; n < open.count; ++n) {
    const auto [index, sign] = mirrors.of(open.first + n);
    folded.count = std::max(folded.count, index - folded.first + 1);
    if ((index == 0 && mirrors.at_first) || (index == mirrors.last && mirrors.at_last)) continue;
    folded.weights[index - folded.first] += sign * open.weights[n];
  }
  return folded;
}

}  // namespace

PointStencil nodal_stencil(const Grid& grid, const Vec3& position) {
  return {nodes_along(grid, 0, position[0]), nodes_along(grid, 1, position[1]),
          nodes_along(grid, 2, position[2])};
}

void SpreadSource::add_scaled(const PointStencil& stencil, double strength,
                              std::span<const double> factors, int i, const Add& add) {
  const auto& [x, y, z] = stencil;
  Interpolation levels = z;
  for (int b = 0; b < y.count; ++b) {
    const std::size_t column = (std::size_t{1} * (i - x.first) * y.count + b) * z.count;
    for (int c = 0; c < z.count; ++c) levels.weights[c] = z.weights[c] * factors[column + c];
    add(y.first + b, strength * (x.weights[i - x.first] * y.weights[b]), levels, 0);
  }
}

}  // namespace starquake
