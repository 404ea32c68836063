#include "mesh/points.hpp"

#include <cmath>

#include "mesh/vertical.hpp"

namespace starquake {
namespace {

Interpolation stencil_along(const Grid& grid, int axis, bool half, double position) {
  const double index = (position - grid.corner[axis]) / grid.spacing - (half ? 0.5 : 0);
  const bool last_is_beyond_wall = half && grid.boundaries.closed_sides && grid.size[axis] > 1;
  return interpolate_at(index, 0, grid.size[axis] - (last_is_beyond_wall ? 1 : 0));
}

/// Twelfth-order differences leave waves of five points, which need eight to be read. Weights
/// beyond a mirror go to its image's nodes, and the node on it gets none.
Interpolation scalar_stencil(const Grid& grid, int axis, double position) {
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

PointStencil point_stencil(const Grid& grid, Field field, const Vec3& position) {
  PointStencil stencil;
  for (int axis = 0; axis < 3; ++axis)
    stencil[axis] = field >= Field::even
                        ? scalar_stencil(grid, axis, position[axis])
                        : stencil_along(grid, axis, on_half_nodes(field, axis), position[axis]);
  return stencil;
}

SpreadSource::SpreadSource(const Grid& grid, const Medium& medium, const Fluid* fluid,
                           const Source& source)
    : grid_(&grid), medium_(&medium), fluid_(fluid), source_(&source) {
  const double volume = std::pow(grid.spacing, 3);
  if (fluid != nullptr) {
    PointStencil stencil = point_stencil(grid, Field::even, source.position);
    // It adds to the older of the two pressures, which the update subtracts.
    const double scale = -grid.time_step / (volume * fluid->relative_density(source.position));
    for (double& weight : stencil[2].weights) weight *= scale;
    for (int axis = 0; axis < 3; ++axis) along_[axis].fill(stencil[axis]);
    return;
  }
  for (const int half : {0, 1}) {
    for (int axis = 0; axis < 3; ++axis)
      along_[axis][half] = stencil_along(grid, axis, half == 1, source.position[axis]);
    Interpolation& z = along_[2][half];
    for (int c = 0; c < z.count; ++c)
      z.weights[c] /= volume * level_weight(grid.boundaries.free_surface, half == 1, z.first + c);
  }
}

Interpolation SpreadSource::in_fluid(int i, int j) const {
  Interpolation z = along_[2][0];
  std::array<FluidNode, kMostLagrangePoints> nodes;
  fluid_->sample(i, j, z.first, std::span(nodes).first(z.count));
  for (int c = 0; c < z.count; ++c) z.weights[c] *= nodes[c].vp * nodes[c].vp * nodes[c].gain;
  return z;
}

}  // namespace starquake
