#include "codelets/equations/elastic/points.hpp"

#include <algorithm>

#include "codelets/equations/elastic/edges.hpp"
#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {
namespace {

Interpolation stencil_along(const Grid& grid, int axis, bool half, double position) {
  const double index = (position - grid.corner[axis]) / grid.spacing - (half ? 0.5 : 0);
  const bool last_is_beyond_wall = half && grid.size[axis] > 1;
  return interpolate_at(index, 0, grid.size[axis] - (last_is_beyond_wall ? 1 : 0));
}

}  // namespace

PointStencil staggered_stencil(const Grid& grid, Field field, const Vec3& position) {
  PointStencil stencil;
  for (int axis = 0; axis < 3; ++axis)
    stencil[axis] = stencil_along(grid, axis, on_half_nodes(field, axis), position[axis]);
  return stencil;
}

double strength_of(const Source& source, Field field) {
  using M = MomentTensor;
  constexpr std::array kEntries{&M::xx, &M::yy, &M::zz, &M::xy, &M::xz, &M::yz};
  const auto n = static_cast<std::size_t>(field);
  return n < 3 ? source.force[n] : source.moment.*kEntries[n - 3];
}

SolidSource::SolidSource(const Grid& grid, const Solid& solid, const Source& source)
    : source_(source) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const bool half : {false, true}) {
      Interpolation& own = along_[axis][half ? 1 : 0];
      own = stencil_along(grid, axis, half, source.position[axis]);
      for (int n = 0; n < own.count; ++n) {
        own.weights[n] /= grid.spacing * edge_at(grid, axis, own.first + n, half).stretch *
                          (axis == 2 ? level_weight(grid, half, own.first + n) : 1);
      }
    }
  }
  is_at_surface_ = grid.boundaries.free_surface && along_[2][0].first == 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (const auto velocity = static_cast<Field>(axis); source.force[axis] != 0) {
      factors_[velocity] = solid.densities(box_of(stencil_of(velocity)), axis);
      for (double& factor : factors_[velocity]) factor = 1 / factor;
    }
    if (axis == 2 || !is_at_surface_ || source.moment.zz == 0) continue;
    NodeBox top = box_of(stencil_of(SolidField::szz));
    top.count[2] = 1;
    factors_[axis == 0 ? SolidField::sxx : SolidField::syy] = solid.couplings(top, axis);
  }
}

NodeBox SolidSource::box() const {
  NodeBox all;
  for (int axis = 0; axis < 3; ++axis) {
    const auto& [nodes, halves] = along_[axis];
    all.first[axis] = std::min(nodes.first, halves.first);
    all.count[axis] =
        std::max(nodes.first + nodes.count, halves.first + halves.count) - all.first[axis];
  }
  return all;
}

void SolidSource::in_plane(Field field, int i, const Add& add) const {
  const Interpolation& x = along(field, 0);
  const Interpolation& y = along(field, 1);
  if (i < x.first || i >= x.first + x.count) return;
  const double own = strength_of(source_, field);
  const auto factors = factors_.find(field);
  if (is_velocity(field)) {
    if (own != 0) add_scaled(stencil_of(field), own, factors->second, i, add);
    return;
  }
  Interpolation z = along(field, 2);
  const auto weight = [&](int b) { return x.weights[i - x.first] * y.weights[b]; };
  if (is_at_surface_ && field == SolidField::szz) z.weights[0] = 0;
  for (int b = 0; own != 0 && b < y.count; ++b) add(y.first + b, -own * weight(b), z);
  // szz stays 0 on the surface, which turns Mzz into horizontal dipoles.
  z.count = 1;
  for (int b = 0; factors != factors_.end() && b < y.count; ++b) {
    add(y.first + b,
        factors->second[std::size_t{1} * (i - x.first) * y.count + b] * source_.moment.zz *
            weight(b),
        z);
  }
}

}  // namespace starquake
