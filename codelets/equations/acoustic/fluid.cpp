#include "codelets/equations/acoustic/fluid.hpp"

#include <array>
#include <cmath>

#include "codelets/equations/acoustic/fluid_form.hpp"
#include "mesh/averaging_channel.hpp"
#include "mesh/points.hpp"

namespace starquake {
namespace {

/// The bounds hold only at the nodes.
bool is_of_one_density(const Medium& medium) {
  return medium.bounds().density_min == medium.bounds().density_max &&
         (medium.points(0).empty() || medium.samples()[2].kind == Samples::Kind::constant);
}

template <bool kDensity>
struct FluidMeans {
  Averaging::Region region;
  Averaging::Region::Channel<FluidForm<kDensity>> channel;

  FluidMeans(const Averaging& averaging, const NodeBox& box, double least_density,
             bool is_pulled_back = false)
      : region(averaging, box, is_pulled_back), channel(region, {least_density}, {}) {
    region.fill(channel);
  }

  /// make(density, vp) for each node.
  template <class Make>
  [[nodiscard]] auto collect(const Make& make) const {
    return region.collect([&](std::size_t place) {
      return make(channel.form().density(channel[place]),
                  1 / std::sqrt(channel.form().slowness_squared(channel[place], 0)));
    });
  }
};

}  // namespace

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
      has_gain_(has_density_term(scenario)),
      has_one_density_(is_of_one_density(medium_)) {}

FluidNode Fluid::node_of(double density, double vp) const {
  return {vp, has_gain_ ? std::sqrt(density / least_density_) : 1};
}

std::vector<FluidNode> Fluid::nodes(const NodeBox& box) const {
  const auto make = [&](double density, double vp) { return node_of(density, vp); };
  return has_one_density_ ? FluidMeans<false>(averaging_, box, least_density_).collect(make)
                          : FluidMeans<true>(averaging_, box, least_density_).collect(make);
}

std::vector<std::pair<Vec3, double>> Fluid::around(const Vec3& position) const {
  if (!medium_.layers().empty()) return {{position, 1}};
  PointStencil linear;
  for (int axis = 0; axis < 3; ++axis) {
    linear[axis] = interpolate_at((position[axis] - grid_.corner[axis]) / grid_.spacing, 0,
                                  grid_.size[axis], /*points=*/2);
  }
  std::vector<std::pair<Vec3, double>> points;
  box_of(linear).for_each([&](int i, int j, int k) {
    const auto& [x, y, z] = linear;
    points.emplace_back(grid_.position(i, j, k),
                        x.weights[i - x.first] * y.weights[j - y.first] * z.weights[k - z.first]);
  });
  return points;
}

double Fluid::relative_density(const Vec3& position) const {
  if (!has_gain_) return 1;
  double density = 0;
  for (const auto& [point, weight] : around(position))
    density += weight * medium_.at(point).density;
  return density / least_density_;
}

void Fluid::pull_back(const Vec3& position, double by, SampleSums& sums) const {
  for (const auto& [point, weight] : around(position)) {
    const ByMaterial own{by * weight / (least_density_ * relative_density(position))};
    medium_.pull_back({point, grid_.spacing, {1, 1, 1}}, {&own, 1}, sums);
  }
}

void Fluid::pull_back(
    const NodeBox& box,
    const std::function<std::vector<ByNode>(std::span<const FluidNode>)>& by_nodes,
    SampleSums& sums) const {
  FluidMeans<true> means(averaging_, box, least_density_, /*is_pulled_back=*/true);
  const std::vector<ByNode> by =
      by_nodes(means.collect([&](double density, double vp) { return node_of(density, vp); }));
  auto own = by.begin();
  box.for_each([&](int i, int j, int k) {
    const std::size_t place = means.region.place(i, j, k);
    const auto [compliance, density] = means.channel[place];
    means.channel.add_by(place,
                         {-own->vp / (2 * compliance), (own->gain - own->vp) / (2 * density)});
    ++own;
  });
  means.region.pull_back(sums, means.channel);
}

void Fluid::pull_back_slownesses(const NodeBox& box,
                                 const std::function<const float*(int i, int j)>& by_column,
                                 double factor, SampleSums& sums) const {
  FluidMeans<false> means(averaging_, box, least_density_, /*is_pulled_back=*/true);
  for (int i = box.first[0]; i < box.end(0); ++i) {
    for (int j = box.first[1]; j < box.end(1); ++j) {
      const float* by = by_column(i, j);
      for (int k = box.first[2]; k < box.end(2); ++k)
        means.channel.add_by(means.region.place(i, j, k), {factor * least_density_ * by[k]});
    }
  }
  means.region.pull_back(sums, means.channel);
}

}  // namespace starquake
