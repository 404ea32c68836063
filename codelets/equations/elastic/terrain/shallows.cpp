#include "codelets/equations/elastic/terrain/shallows.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/equations/elastic/vertical.hpp"
#include "support/numerics/least_squares.hpp"

namespace starquake {
namespace {

/// The pressure on a floor that accelerates by 1 under so many wet nodes of unit density.
double felt_depth(const Grid& grid, int wet) {
  const int floor = grid.last(2);
  const auto slope = [&](int half, int node) {
    return grid.level_spacing(half + 0.5) *
           vertical_weight(grid, {.is_of_velocity = true, .to_half = true}, half, floor - node);
  };
  std::vector<double> stiffness(std::size_t{1} * wet * wet);
  NodeBox{{0, 0, grid.first(2)}, {wet, wet, floor - grid.first(2)}}.for_each([&](int a, int b,
                                                                                 int half) {
    stiffness[a * wet + b] += slope(half, a) * closure_weight(grid, true, half) * slope(half, b);
  });
  std::vector<double> push(wet);
  push[0] = 1;
  return least_squares(stiffness, push).solution[0];
}

}  // namespace

Shallows::Shallows(const Grid& grid)
    : grid_(grid), cells_(grid.last(2) - grid.first(2)), depths_{0} {
  constexpr int kFeltByFloor = 10;  // nodes; each further one adds its spacing
  for (int wet = 1; wet < cells_; ++wet)
    depths_.push_back(wet <= kFeltByFloor ? felt_depth(grid, wet) : depths_.back() + 1);
  depths_.push_back(cells_);
}

Shallows::Column Shallows::column(const std::array<double, 2>& span) const {
  constexpr double kThinnest = 1e-3;  // spacings
  const auto [top, floor] = span;
  const double depth = cells_ * floor / (floor - top);
  if (depth < kThinnest) return {};
  const auto below = std::ranges::upper_bound(depths_, depth + 1e-9) - depths_.begin() - 1;
  const int wet = std::max(1, static_cast<int>(below));
  return {wet, depth / depths_[wet]};
}

Interpolation Shallows::stencil(const std::array<double, 2>& span, double depth, bool half) const {
  constexpr int kMirrored = 4;
  const int wet = std::max(1, column(span).wet);
  const int floor = grid_.last(2);
  const double surface = floor - depths_[wet];
  const double below = depths_[wet] * depth / span[1];
  const int first = !grid_.boundaries.free_surface ? 0 : floor + (half ? 0 : 1) - wet;
  const double shift = half ? 0.5 : 0;
  if (!grid_.boundaries.free_surface || below > kMirrored - 1)
    return interpolate_at(surface + below - shift, first, floor + (half ? 0 : 1));

  // Around the surface, what lies on the nodes is odd and what lies between them is even.
  Interpolation weights{first, std::min(kMirrored, wet)};
  const auto under = [&](int n) { return first + n + shift - surface; };
  for (int n = 0; n < weights.count; ++n) {
    weights.weights[n] = half ? 1 : below / under(n);
    for (int m = 0; m < weights.count; ++m) {
      if (m != n)
        weights.weights[n] *=
            (below * below - under(m) * under(m)) / (under(n) * under(n) - under(m) * under(m));
    }
  }
  return weights;
}

}  // namespace starquake
