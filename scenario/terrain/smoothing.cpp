#include "scenario/terrain/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/system/parallel.hpp"

namespace starquake {
namespace {

constexpr int kSmoothingReach = 2 * kSmoothingCells;

/// Cuts from the map, or adds to it, until no point is more than `rise` from the next.
DepthMap within_slope(DepthMap map, float rise, float sign) {
  const int nx = map.count[0];
  const int ny = map.count[1];
  for (const int way : {1, -1}) {
    for (std::size_t n = 0; n < map.values.size(); ++n) {
      const std::size_t place = way > 0 ? n : map.values.size() - 1 - n;
      const auto i = static_cast<int>(place / ny);
      const auto j = static_cast<int>(place % ny);
      for (const auto& [di, dj] : {std::pair{way, 1}, {way, 0}, {way, -1}, {0, way}}) {
        if (i - di < 0 || i - di >= nx || j - dj < 0 || j - dj >= ny) continue;
        const float most = sign * map.values[map.place(i - di, j - dj)] +
                           (di * dj != 0 ? std::numbers::sqrt2_v<float> : 1) * rise;
        map.values[place] = sign * std::min(sign * map.values[place], most);
      }
    }
  }
  return map;
}

/// 1 - (1 - G)^3, for a Gaussian G one cell wide. It keeps 98% of a wave of eight cells, 64% of one
/// of four and 2% of one of two, and leaves a polynomial of the fifth degree as it is.
std::array<double, 2 * kSmoothingReach + 1> smoothing_weights() {
  std::array<double, 2 * kSmoothingReach + 1> weights{};
  double sum = 0;
  for (int n = -kSmoothingReach; n <= kSmoothingReach; ++n) {
    const auto gaussian = [&](double times) {
      return std::exp(-n * n / (8 * times)) / std::sqrt(times);
    };
    sum += weights[kSmoothingReach + n] = 3 * (gaussian(1) - gaussian(2)) + gaussian(3);
  }
  for (double& weight : weights) weight /= sum;
  return weights;
}

/// Smooths along y, and swaps the axes.
DepthMap halved_and_turned(const DepthMap& map) {
  const auto weights = smoothing_weights();
  DepthMap turned{{(map.count[1] + 1) / 2 - kSmoothingReach, map.count[0]}};
  turned.values.resize(turned.place(turned.count[0], 0));
  parallel_for(turned.count[0], available_threads(), [&](std::size_t row) {
    const auto j = static_cast<int>(row);
    for (int i = 0; i < map.count[0]; ++i) {
      const float* first = &map.values[map.place(i, 2 * j)];
      double sum = 0;
      for (std::size_t n = 0; n < weights.size(); ++n) sum += weights[n] * first[n];
      turned.values[turned.place(j, i)] = static_cast<float>(sum);
    }
  });
  return turned;
}

}  // namespace

DepthMap smooth_for_grid(DepthMap halves, double spacing) {
  // The mean of cutting and filling is half as steep as either at a sheer cliff, so it takes steps.
  for (const double times : {2.0, 1.4, 1.0}) {
    const auto rise = static_cast<float>(times * std::numbers::sqrt3 * spacing / 2);
    const DepthMap raised = within_slope(halves, rise, 1);
    halves = within_slope(std::move(halves), rise, -1);
    std::ranges::transform(halves.values, raised.values, halves.values.begin(),
                           [](float a, float b) { return (a + b) / 2; });
  }
  return halved_and_turned(halved_and_turned(halves));
}

}  // namespace starquake
