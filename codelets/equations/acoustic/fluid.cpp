#include "codelets/equations/acoustic/fluid.hpp"

#include <array>
#include <cmath>

#include "mesh/averaging_region.hpp"
#include "mesh/backus.hpp"
#include "support/numerics/lagrange.hpp"

namespace starquake {

bool has_density_term(const Scenario& scenario) {
  constexpr double kRounding = 1e-6;
  const MediumBounds bounds = scenario.medium->bounds();
  return bounds.density_max > (1 + kRounding) * bounds.density_min;
}

Fluid::Fluid(const Scenario& scenario)
    : grid_(scenario),
      medium_(*scenario.medium),
      averaging_(
          scenario,
          {.smoothing = Smoothing::lanczos, .most_taken = 0.15, .mirrors_closed_sides = true}),
      least_density_(medium_.bounds().density_min),
      has_gain_(has_density_term(scenario)) {}

std::vector<FluidCell> Fluid::cells(const NodeBox& box) const {
  const Averaging::Region region(averaging_, box);
  Averaging::Region::Channel<ModulusForm> means(region, {}, {});
  region.fill(means);
  return region.collect([&](std::size_t place) {
    return FluidCell{means[place][0],
                     1 / std::sqrt(means.form().slowness_squared(means[place], 0))};
  });
}

std::vector<FluidNode> Fluid::nodes(const NodeBox& box) const {
  std::vector<FluidNode> nodes;
  nodes.reserve(box.size());
  for (const auto& [density, vp] : cells(box))
    nodes.push_back({vp, has_gain_ ? std::sqrt(density / least_density_) : 1});
  return nodes;
}

double Fluid::relative_density(const Vec3& position) const {
  if (!has_gain_) return 1;
  if (!medium_.layers().empty()) return medium_.at(position).density / least_density_;
  std::array<Interpolation, 3> around;
  for (int axis = 0; axis < 3; ++axis) {
    around[axis] = interpolate_at((position[axis] - grid_.corner[axis]) / grid_.spacing, 0,
                                  grid_.size[axis], /*points=*/2);
  }
  const auto& [x, y, z] = around;
  double density = 0;
  for (int a = 0; a < x.count; ++a) {
    for (int b = 0; b < y.count; ++b) {
      for (int c = 0; c < z.count; ++c) {
        density += x.weights[a] * y.weights[b] * z.weights[c] *
                   medium_.at(grid_.position(x.first + a, y.first + b, z.first + c)).density;
      }
    }
  }
  return density / least_density_;
}

}  // namespace starquake
