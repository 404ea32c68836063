#include "mesh/points.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/averaging.hpp"
#include "mesh/vertical.hpp"

namespace starquake {
namespace {

/// Calls add(i, j, k, density) for a unit point source of `field`; the density is per m^3.
template <class Add>
void spread(const Grid& grid, Field field, const Vec3& position, const Add& add) {
  const auto [x, y, z] = point_stencil(grid, field, position);
  const double volume = std::pow(grid.spacing, 3);
  for (int c = 0; c < z.count; ++c) {
    const int k = z.first + c;
    const double cell =
        volume * level_weight(grid.boundaries.free_surface, on_half_nodes(field, 2), k);
    for (int a = 0; a < x.count; ++a) {
      for (int b = 0; b < y.count; ++b) {
        add(x.first + a, y.first + b, k, x.weights[a] * y.weights[b] * z.weights[c] / cell);
      }
    }
  }
}

}  // namespace

PointStencil point_stencil(const Grid& grid, Field field, const Vec3& position) {
  PointStencil stencil;
  for (int axis = 0; axis < 3; ++axis) {
    const bool half = on_half_nodes(field, axis);
    const double index = (position[axis] - grid.corner[axis]) / grid.spacing - (half ? 0.5 : 0);
    const bool last_is_beyond_wall = half && grid.boundaries.rigid_sides && grid.size[axis] > 1;
    stencil[axis] = interpolate_at(index, 0, grid.size[axis] - (last_is_beyond_wall ? 1 : 0));
  }
  return stencil;
}

std::vector<Injection> spread_source(const Grid& grid, const Medium& medium, const Source& source) {
  std::vector<Injection> injections;
  for (const Field field : {Field::vx, Field::vy, Field::vz}) {
    const double force = source.force[static_cast<int>(field)];
    if (force == 0) continue;
    spread(grid, field, source.position, [&](int i, int j, int k, double density) {
      injections.push_back(
          {field, {i, j, k}, force * density / density_at(grid, medium, field, i, j, k)});
    });
  }

  const MomentTensor& m = source.moment;
  for (const auto& entry : {std::pair{Field::sxx, m.xx},
                            {Field::syy, m.yy},
                            {Field::szz, m.zz},
                            {Field::sxy, m.xy},
                            {Field::sxz, m.xz},
                            {Field::syz, m.yz}}) {
    if (entry.second == 0) continue;
    spread(grid, entry.first, source.position, [&](int i, int j, int k, double density) {
      const double weight = -entry.second * density;
      if (entry.first == Field::szz && k == 0 && grid.boundaries.free_surface) {
        // szz stays 0 on the surface, which turns Mzz into horizontal dipoles.
        const double horizontal = -surface_coupling(grid, medium, i, j) * weight;
        injections.push_back({Field::sxx, {i, j, k}, horizontal});
        injections.push_back({Field::syy, {i, j, k}, horizontal});
      } else {
        injections.push_back({entry.first, {i, j, k}, weight});
      }
    });
  }
  return injections;
}

StepIntegrals integrate_over_steps(const TimeFunction& g, double time_step, double offset,
                                   int steps) {
  const auto step_at = [&](double time, double extra) {
    return static_cast<int>(
        std::clamp(std::floor(time / time_step - offset) + extra, 0.0, 1.0 * steps));
  };
  const auto released_before = [&](int step) {
    return g.integral(std::max(0.0, (step + offset) * time_step));
  };
  StepIntegrals integrals{step_at(g.begin(), 0), {}};
  const int end = step_at(g.end(), 1);
  for (int step = integrals.first_step; step < end; ++step) {
    integrals.values.push_back(
        static_cast<float>(released_before(step + 1) - released_before(step)));
  }
  return integrals;
}

}  // namespace starquake
