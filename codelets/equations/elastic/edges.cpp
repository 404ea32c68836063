#include "codelets/equations/elastic/edges.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {
namespace {

constexpr double kStrongestFilter = 0.1;
constexpr double kStretchPerFactor = 5;
/// From here on, the filter's taps reach no point inside the domain.
constexpr double kFirstFiltered = 1.5;

/// `depth` counts cells from the domain's outermost node. In x and y all zones have the last one's.
double stretch_at(const Grid& grid, int axis, double depth) {
  const double cells = grid.boundaries.absorbing_cells;
  const int fineness = axis < 2 ? grid.fineness : 1;
  depth /= fineness;
  const auto bend = [](double at) { return std::sqrt(at * at + 9) - 3; };
  depth = std::min(depth, cells);
  return std::exp((std::log(grid.boundaries.stretch_for(grid.ratio * fineness)) - 1) * bend(depth) /
                      bend(cells) +
                  std::pow(depth / cells, 6));
}

}  // namespace

EdgeCoefficients edge_at(const Grid& grid, int axis, int index, bool half) {
  const auto [before, after] = grid.absorbing[axis];
  const double position = index + (half ? 0.5 : 0);
  const double depth = std::max(before > 0 ? grid.first(axis) - position : 0,
                                after > 0 ? position - grid.last(axis) : 0);
  EdgeCoefficients edge;

  if (depth > 0) edge.stretch = stretch_at(grid, axis, depth);
  if (depth < kFirstFiltered || position > grid.size[axis] - 1) return edge;
  edge.filter = kStrongestFilter * std::pow(1 - 1 / edge.stretch, 1.5);

  // The same wave is longer in a finer zone's cells, and the filter would hardly see it. It makes
  // up for that as far as the innermost of its points stays stable.
  const double innermost = stretch_at(grid, axis, depth - kFirstFiltered);
  if (axis < 2)
    edge.filter *= std::clamp(innermost / kStretchPerFactor, 1.0, std::pow(grid.fineness, 5));
  return edge;
}

bool is_on_wall(const Grid& grid, int component, const std::array<int, 3>& index) {
  for (int axis = 0; axis < 3; ++axis) {
    const bool has_first_wall =
        axis != component && (axis < 2 || !(grid.boundaries.free_surface || grid.is_open[0]));
    const bool has_last_wall = axis < 2 || component == 2 || !grid.is_open[1];
    if ((index[axis] + 1 == grid.size[axis] && has_last_wall) ||
        (index[axis] == 0 && has_first_wall))
      return true;
  }
  return false;
}

std::array<double, 7> filter_weights(const Grid& grid, int axis, int index, bool half,
                                     const std::function<double(int)>& impedance) {
  constexpr std::array kThirdDifference{-1, 3, -3, 1};
  std::array<double, 7> weights{};
  for (int first = -3; first <= 0; ++first) {  // of the four points of a third difference
    const int middle = index + first + (half ? 2 : 1);
    const double filter = middle < 0 ? 0 : edge_at(grid, axis, middle, !half).filter;
    if (filter == 0) continue;
    // With one impedance for all four the filter only takes energy, and with the least it is
    // stable.
    double least = HUGE_VAL;
    for (int n = 0; n < 4; ++n) least = std::min(least, impedance(index + first + n));
    const double mass = impedance(index) * edge_at(grid, axis, index, half).stretch *
                        (axis == 2 ? level_weight(grid, half, index) : 1);
    for (int n = 0; n < 4; ++n)
      weights[3 + first + n] -=
          kThirdDifference[-first] * filter * least / mass * kThirdDifference[n];
  }
  return weights;
}

}  // namespace starquake
