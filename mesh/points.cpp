#include "mesh/points.hpp"

#include <cmath>

#include "mesh/vertical.hpp"

namespace starquake {
namespace {

Interpolation stencil_along(const Grid& grid, int axis, bool half, double position) {
  const double index = (position - grid.corner[axis]) / grid.spacing - (half ? 0.5 : 0);
  const bool last_is_beyond_wall = half && grid.boundaries.rigid_sides && grid.size[axis] > 1;
  return interpolate_at(index, 0, grid.size[axis] - (last_is_beyond_wall ? 1 : 0));
}

}  // namespace

PointStencil point_stencil(const Grid& grid, Field field, const Vec3& position) {
  PointStencil stencil;
  for (int axis = 0; axis < 3; ++axis)
    stencil[axis] = stencil_along(grid, axis, on_half_nodes(field, axis), position[axis]);
  return stencil;
}

SpreadSource::SpreadSource(const Grid& grid, const Medium& medium, const Source& source)
    : grid_(&grid), medium_(&medium), source_(&source) {
  const double volume = std::pow(grid.spacing, 3);
  for (const int half : {0, 1}) {
    for (int axis = 0; axis < 3; ++axis)
      along_[axis][half] = stencil_along(grid, axis, half == 1, source.position[axis]);
    Interpolation& z = along_[2][half];
    for (int c = 0; c < z.count; ++c)
      z.weights[c] /= volume * level_weight(grid.boundaries.free_surface, half == 1, z.first + c);
  }
}

}  // namespace starquake
