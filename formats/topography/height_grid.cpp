#include "formats/topography/height_grid.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {
namespace {

struct CubicWeights {
  int first = 0;
  int count = 0;
  std::array<double, 4> of{};
};

CubicWeights cubic_weights(const std::vector<double>& at, double position) {
  const int size = static_cast<int>(at.size());
  const auto cell =
      static_cast<int>(std::upper_bound(at.begin() + 1, at.end() - 1, position) - at.begin()) - 1;
  CubicWeights weights{.first = std::max(0, cell - 1)};
  weights.count = std::min(size, cell + 3) - weights.first;
  const auto add_slope = [&](int node, double share) {
    const int begin = std::max(0, std::min(node - 1, size - 3));
    const auto add_difference = [&](int n, double part) {
      weights.of[n + 1 - weights.first] += part / (at[n + 1] - at[n]);
      weights.of[n - weights.first] -= part / (at[n + 1] - at[n]);
    };
    const double upper =
        size == 2 ? 0 : (2 * at[node] - at[begin] - at[begin + 1]) / (at[begin + 2] - at[begin]);
    add_difference(begin, share * (1 - upper));
    if (size > 2) add_difference(begin + 1, share * upper);
  };
  const double width = at[cell + 1] - at[cell];
  const double t = std::clamp((position - at[cell]) / width, 0.0, 1.0);
  const double rise = t * t * (3 - 2 * t);
  weights.of[cell - weights.first] = 1 - rise;
  weights.of[cell + 1 - weights.first] = rise;
  add_slope(cell, width * t * (1 - t) * (1 - t) + std::min(0.0, position - at[cell]));
  add_slope(cell + 1, width * t * t * (t - 1) + std::max(0.0, position - at[cell + 1]));
  return weights;
}

/// Every second row and column, and the last.
HeightGrid thinned(const HeightGrid& grid) {
  HeightGrid coarse;
  std::array<std::vector<std::size_t>, 2> kept;
  for (const int axis : {0, 1}) {
    const std::size_t size = grid.axes[axis].size();
    for (std::size_t n = 0; n <= size; n += 2) kept[axis].push_back(std::min(n, size - 1));
    for (const std::size_t n : kept[axis]) coarse.axes[axis].push_back(grid.axes[axis][n]);
  }
  for (const std::size_t i : kept[0]) {
    for (const std::size_t j : kept[1])
      coarse.heights.push_back(grid.heights[i * grid.columns() + j]);
  }
  return coarse;
}

/// The weights of the samples before and after each in a second derivative; 0 beyond the ends.
std::vector<Vec2> curvature_weights(const std::vector<double>& at, double metres) {
  std::vector<Vec2> weights(at.size());
  for (std::size_t n = 0; n < at.size(); ++n) {
    const Vec2 gaps{n > 0 ? at[n] - at[n - 1] : 0, n + 1 < at.size() ? at[n + 1] - at[n] : 0};
    for (const int side : {0, 1})
      weights[n][side] =
          gaps[side] > 0 ? 1 / (gaps[side] * (gaps[0] + gaps[1]) * metres * metres) : 0;
  }
  return weights;
}

}  // namespace

double HeightGrid::interpolate(const Vec2& point) const {
  const CubicWeights down = cubic_weights(axes[0], point[0]);
  const CubicWeights across = cubic_weights(axes[1], point[1]);
  double sum = 0;
  for (int i = 0; i < down.count; ++i) {
    const double* row = &heights[(down.first + i) * columns() + across.first];
    for (int j = 0; j < across.count; ++j) sum += down.of[i] * across.of[j] * row[j];
  }
  return sum;
}

void HeightGrid::fill_voids(const Vec2& metres) {
  constexpr int kMostSweeps = 200;
  constexpr double kOverRelaxation = 1.7;
  constexpr double kSettled = 1e-7;  // m
  const auto is_known = [](double height) { return !std::isnan(height); };
  std::vector<std::array<unsigned, 2>> voids;
  for (unsigned i = 0; i < rows(); ++i) {
    for (unsigned j = 0; j < columns(); ++j) {
      if (!is_known(heights[i * columns() + j])) voids.push_back({i, j});
    }
  }
  if (voids.empty()) return;

  // Relaxation is slow across a wide void, so it starts from the answer on a coarser grid.
  HeightGrid coarse = thinned(*this);
  if (coarse.heights.size() == heights.size() || std::ranges::none_of(coarse.heights, is_known))
    std::ranges::fill(coarse.heights, *std::ranges::find_if(heights, is_known));
  coarse.fill_voids(metres);
  for (const auto& [i, j] : voids)
    heights[i * columns() + j] = coarse.interpolate({axes[0][i], axes[1][j]});

  const std::array weights{curvature_weights(axes[0], metres[0]),
                           curvature_weights(axes[1], metres[1])};
  const std::array<std::ptrdiff_t, 2> strides{std::ssize(axes[1]), 1};
  double largest = HUGE_VAL;
  for (int sweep = 0; sweep < kMostSweeps && largest > kSettled; ++sweep) {
    largest = 0;
    for (const auto& place : voids) {
      double* height = &heights[place[0] * columns() + place[1]];
      double pull = 0;
      double total = 0;
      for (const int axis : {0, 1}) {
        const auto [before, after] = weights[axis][place[axis]];
        if (before > 0) pull += before * (height[-strides[axis]] - *height);
        if (after > 0) pull += after * (height[strides[axis]] - *height);
        total += before + after;
      }
      *height += kOverRelaxation * pull / total;
      largest = std::max(largest, std::abs(pull / total));
    }
  }
}

}  // namespace starquake
