#include "mesh/fluid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "support/lagrange.hpp"

namespace starquake {
namespace {

/// The cells over which an interface is spread, on each side.
constexpr int kSpread = 3;

/// A unit step at 0 with only the wavenumbers that the grid holds: the integral of Lanczos's
/// kernel. It overshoots by 7%.
double smooth_step(double cells) {
  constexpr int kPerCell = 256;
  constexpr int kCount = 2 * kSpread * kPerCell;
  static const std::array<double, kCount + 1> table = [] {
    std::array<double, kCount + 1> sums{};
    for (int n = 0; n < kCount; ++n) {
      const double angle = std::numbers::pi * ((n + 0.5) / kPerCell - kSpread);
      sums[n + 1] = sums[n] + std::sin(angle) * std::sin(angle / kSpread) / (angle * angle);
    }
    for (double& sum : sums) sum /= sums.back();
    return sums;
  }();
  const double at = std::clamp((cells + kSpread) * kPerCell, 0.0, kCount - 1e-9);
  const auto below = static_cast<int>(at);
  return std::lerp(table[below], table[below + 1], at - below);
}

/// What a node gets of the change at an interface that many cells above it. Where the overshoot
/// would take over 15% from the smaller value, the step tends to the cell's plain mean.
double share_of_change(double from, double to, double cells) {
  const double smoothness = std::min(1.0, 2 * std::min(from, to) / std::abs(to - from));
  return (to - from) * std::lerp(std::clamp(cells + 0.5, 0.0, 1.0), smooth_step(cells), smoothness);
}

}  // namespace

Fluid::Fluid(const Scenario& scenario)
    : grid_(scenario),
      medium_(*scenario.medium),
      bounds_(medium_.bounds()),
      has_gain_(scenario.has_density_term()) {
  const std::span<const Layer> layers = medium_.layers();
  for (int k = 0; !layers.empty() && k < grid_.size[2]; ++k) levels_.push_back(level_of(layers, k));
}

FluidNode Fluid::node_of(double vp, double density) const {
  return {vp, has_gain_ ? std::sqrt(density / bounds_.density_min) : 1};
}

FluidNode Fluid::level_of(std::span<const Layer> layers, int k) const {
  const double depth = grid_.position(2, k);
  const double bottom = grid_.position(2, grid_.size[2] - 1);
  const double reach = kSpread * grid_.spacing;
  const Mirrors mirrors = grid_.mirrors(2);
  const std::size_t first = layer_at(layers, depth - reach);
  const std::size_t last = layer_at(layers, depth + reach);

  const auto filtered = [&](const auto& value_of) {
    double sum = value_of(layers[first].material);
    double least = sum;
    for (std::size_t n = first + 1; n <= last; ++n) {
      const double from = value_of(layers[n - 1].material);
      const double to = value_of(layers[n].material);
      const auto share = [&](double metres) {
        return share_of_change(from, to, metres / grid_.spacing);
      };
      if (from == to) continue;
      sum += share(depth - layers[n].top);
      if (mirrors.at_first) sum += share(-depth - layers[n].top);
      if (mirrors.at_last) sum -= share(depth - (2 * bottom - layers[n].top));
      least = std::min(least, to);
    }
    return std::max(sum, 0.75 * least);  // the overshoots of thin layers can add up
  };
  const double density = filtered([](const Material& m) { return m.density; });
  const double compliance = filtered([](const Material& m) { return 1 / m.p_modulus(); });
  return node_of(1 / std::sqrt(density * compliance), density);
}

void Fluid::sample(int i, int j, int first, std::span<FluidNode> nodes) const {
  if (!levels_.empty()) {
    std::copy_n(levels_.begin() + first, nodes.size(), nodes.begin());
    return;
  }
  const Mirrors along_z = grid_.mirrors(2);
  const int margin = has_gain_ ? 1 : 0;
  const int begin = std::max(0, first - margin);
  const int count = std::min<int>(grid_.size[2], first + nodes.size() + margin) - begin;
  const auto column_at = [&](int step_x, int step_y) {
    const auto beside = [&](int axis, int index, int step) {
      const Mirrors mirrors = grid_.mirrors(axis);
      return mirrors.of(mirrors.of(index).index + step).index;
    };
    std::vector<Material> column(count);
    medium_.sample({grid_.position(beside(0, i, step_x), beside(1, j, step_y), begin),
                    grid_.spacing,
                    {1, 1, count}},
                   column);
    return column;
  };
  const std::vector<Material> own = column_at(0, 0);
  std::array<std::vector<Material>, 4> around;
  if (has_gain_) around = {column_at(-1, 0), column_at(1, 0), column_at(0, -1), column_at(0, 1)};
  for (int k = first; k < first + std::ssize(nodes); ++k) {
    const Material& here = own[k - begin];
    double density = here.density;
    if (has_gain_) {
      // A step between two nodes would reflect (k h)^2 / 6 too much. This takes that off.
      double ratios = 1;
      for (const std::vector<Material>& column : around)
        ratios *= column[k - begin].density / density;
      for (const int step : {-1, 1})
        ratios *= own[along_z.of(k + step).index - begin].density / density;
      density *= std::pow(ratios, 1.0 / 24);
    }
    nodes[k - first] = node_of(here.vp, density);
  }
}

double Fluid::relative_density(const Vec3& position) const {
  if (!has_gain_) return 1;
  if (!levels_.empty()) return medium_.at(position).density / bounds_.density_min;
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
  return density / bounds_.density_min;
}

}  // namespace starquake
