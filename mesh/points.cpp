#include "mesh/points.hpp"

#include <cmath>

#include "codelets/equations/elastic/edges.hpp"
#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {
namespace {

Interpolation stencil_along(const Grid& grid, int axis, bool half, double position) {
  const double index = (position - grid.corner[axis]) / grid.spacing - (half ? 0.5 : 0);
  const bool last_is_beyond_wall = half && grid.size[axis] > 1;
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

SpreadSource::SpreadSource(const Grid& grid, const Averaging& solid, const Source& source)
    : source_(&source) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const bool half : {false, true}) {
      Interpolation& along = along_[axis][half ? 1 : 0];
      along = stencil_along(grid, axis, half, source.position[axis]);
      for (int n = 0; n < along.count; ++n) {
        along.weights[n] /= grid.spacing * edge_at(grid, axis, along.first + n, half).stretch *
                            (axis == 2 ? level_weight(grid, half, along.first + n) : 1);
      }
    }
  }
  is_at_surface_ = grid.boundaries.free_surface && along_[2][0].first == 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (const auto velocity = static_cast<Field>(axis); source.force[axis] != 0) {
      factors_[velocity] = solid.densities(box_of(velocity), axis);
      for (double& factor : factors_[velocity]) factor = 1 / factor;
    }
    if (axis == 2 || !is_at_surface_ || source.moment.zz == 0) continue;
    NodeBox top = box_of(Field::szz);
    top.count[2] = 1;
    factors_[axis == 0 ? Field::sxx : Field::syy] = solid.couplings(top, axis);
  }
}

SpreadSource::SpreadSource(const Grid& grid, const Fluid& fluid, const Source& source)
    : source_(&source) {
  const PointStencil stencil = point_stencil(grid, Field::even, source.position);
  for (int axis = 0; axis < 3; ++axis) along_[axis].fill(stencil[axis]);
  // It adds to the older of the two pressures, which the update subtracts.
  const double scale =
      -grid.time_step / (std::pow(grid.spacing, 3) * fluid.relative_density(source.position));
  for (const auto& [vp, gain] : fluid.nodes(box_of(Field::even)))
    factors_[Field::even].push_back(scale * vp * vp * gain);
}

NodeBox SpreadSource::box_of(Field field) const {
  NodeBox box;
  for (int axis = 0; axis < 3; ++axis) {
    const Interpolation& along = along_[axis][on_half_nodes(field, axis) ? 1 : 0];
    box.first[axis] = along.first;
    box.count[axis] = along.count;
  }
  return box;
}

const std::vector<double>& SpreadSource::factors_of(Field field) const {
  static const std::vector<double> none;
  const auto found = factors_.find(field);
  return found == factors_.end() ? none : found->second;
}

}  // namespace starquake
