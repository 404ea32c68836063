#include "scenario/terrain/ground.hpp"

#include <algorithm>
#include <cmath>

#include "scenario/scenario.hpp"
#include "scenario/terrain/smoothing.hpp"
#include "support/numerics/hash.hpp"
#include "support/system/parallel.hpp"

namespace starquake {
namespace {

/// The nodes that it keeps beyond a domain's.
constexpr int kKeptNodes = Ground::kLevellingCells + kLagrangePoints / 2;
static_assert(Ground::kReadCells == kKeptNodes + kSmoothingCells);

DepthMap sampled_in_halves(const Domain& domain, const Ground::Depths& depth) {
  const auto count = [&](int axis) {
    return 2 * (domain.nodes[axis] + 2 * Ground::kReadCells) - 1;
  };
  const auto position = [&](int axis, int half) {
    return domain.position(axis, half / 2.0 - Ground::kReadCells);
  };
  DepthMap map{{count(0), count(1)}};
  map.values.resize(map.place(map.count[0], 0));
  parallel_for(map.count[0], available_threads(), [&](std::size_t row) {
    const auto i = static_cast<int>(row);
    for (int j = 0; j < map.count[1]; ++j)
      map.values[map.place(i, j)] = static_cast<float>(depth({position(0, i), position(1, j)}));
  });
  return map;
}

void widen(Ground::Band& band, double depth, double slope) {
  band = {std::min(band.top, depth), std::max(band.bottom, depth), std::max(band.slope, slope)};
}

}  // namespace

Ground::Ground(double level_depth)
    : bands_{{level_depth, level_depth}},
      in_domain_(bands_[0]),
      fingerprint_(hash_rounded(level_depth)) {}

Ground::Ground(const Domain& domain, const Depths& true_depth)
    : corner_{domain.position(0, -kKeptNodes), domain.position(1, -kKeptNodes)},
      spacing_(domain.spacing) {
  DepthMap map = smooth_for_grid(sampled_in_halves(domain, true_depth), spacing_);
  count_ = map.count;
  depths_ = std::move(map.values);
  find_bands();
  if (bottom() - top() < 1e-4 * spacing_) {
    *this = Ground(true_depth({domain.corner[0], domain.corner[1]}));
    return;
  }
  survey(domain, true_depth);
  fingerprint_ = hash_floats(0, depths_);
}

Interpolation Ground::along(int axis, double position) const {
  if (is_level()) return {};
  return interpolate_at(std::clamp((position - corner_[axis]) / spacing_, 0.0, count_[axis] - 1.0),
                        0, count_[axis]);
}

double Ground::depth_at(const Interpolation& x, const Interpolation& y) const {
  if (is_level()) return top();
  double sum = 0;
  for (int a = 0; a < x.count; ++a) {
    double row = 0;
    for (int b = 0; b < y.count; ++b) row += y.weights[b] * at_node(x.first + a, y.first + b);
    sum += x.weights[a] * row;
  }
  return sum;
}

double Ground::slope_at(int i, int j) const {
  const auto steeper = [&](int di, int dj) {
    return std::max(std::abs(at_node(i + di, j + dj) - at_node(i, j)),
                    std::abs(at_node(i - di, j - dj) - at_node(i, j)));
  };
  return std::hypot(steeper(1, 0), steeper(0, 1)) / spacing_;
}

void Ground::find_bands() {
  constexpr int kBands = 12;
  const auto [top, bottom] = std::ranges::minmax(depths_);
  bands_.assign(kBands, {HUGE_VAL, -HUGE_VAL});
  constexpr int kUnused = kKeptNodes - kLevellingCells;
  for (int i = kUnused; i < count_[0] - kUnused; ++i) {
    for (int j = kUnused; j < count_[1] - kUnused; ++j) {
      const double share = bottom > top ? (at_node(i, j) - top) / (bottom - top) : 0;
      widen(bands_[std::min(kBands - 1, static_cast<int>(share * kBands))], at_node(i, j),
            slope_at(i, j));
    }
  }
  std::erase_if(bands_, [](const Band& band) { return band.top > band.bottom; });
}

void Ground::survey(const Domain& domain, const Depths& true_depth) {
  in_domain_ = {HUGE_VAL, -HUGE_VAL};
  double squares = 0;
  double slopes = 0;
  for (int i = 0; i < domain.nodes[0]; ++i) {
    for (int j = 0; j < domain.nodes[1]; ++j) {
      const Vec2 place{domain.position(0, i), domain.position(1, j)};
      const double depth = at_node(kKeptNodes + i, kKeptNodes + j);
      if (depth > in_domain_.bottom) lowest_place_ = place;
      const double slope = slope_at(kKeptNodes + i, kKeptNodes + j);
      widen(in_domain_, depth, slope);
      slopes += slope * slope;
      const double change = std::abs(depth - true_depth(place));
      squares += change * change;
      if (change > changes_.most) changes_ = {0, change, place};
    }
  }
  typical_slope_ = std::sqrt(slopes / domain.nodes[0] / domain.nodes[1]);
  changes_.typical = std::sqrt(squares / domain.nodes[0] / domain.nodes[1]);
}

}  // namespace starquake
