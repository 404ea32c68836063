#include "codelets/equations/elastic/edges.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {
namespace {

constexpr double kStrongestFilter = 0.1;
/// A wave of six of the last zone's cells then loses about as much in all zones.
constexpr double kLongFilter = 0.018;
constexpr double kLongFilterPerStretch = 0.12;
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
  const double onset = std::pow(1 - 1 / edge.stretch, 1.5);
  edge.filter = kStrongestFilter * onset;
  if (axis == 2 || grid.fineness == 1) return edge;

  // A wave that the last zone absorbs is still long in a finer one's cells. Left there with nothing
  // under it, it would turn back. The stretch at the innermost point bounds what is stable.
  const double innermost = stretch_at(grid, axis, depth - kFirstFiltered);
  if (grid.has_older_weights) {
    edge.filter *= std::clamp(innermost / 5, 1.0, std::pow(grid.fineness, 5));
  } else {
    edge.long_filter = std::min(kLongFilter * onset * std::pow(grid.fineness, 3),
                                kLongFilterPerStretch * (innermost - 1));
  }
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
  constexpr std::array kSecondDifferences{1, -1, -1, 1};
  std::array<double, 7> weights{};
  for (int first = -3; first <= 0; ++first) {  // of the four points of a third difference
    const int middle = index + first + (half ? 2 : 1);
    const EdgeCoefficients edge =
        middle < 0 ? EdgeCoefficients{} : edge_at(grid, axis, middle, !half);
    if (edge.filter == 0) continue;
    // With one impedance for all four the filter only takes energy, and with the least it is
    // stable.
    double least = HUGE_VAL;
    for (int n = 0; n < 4; ++n) least = std::min(least, impedance(index + first + n));
    const double mass = impedance(index) * edge_at(grid, axis, index, half).stretch *
                        (axis == 2 ? level_weight(grid, half, index) : 1);
    for (int n = 0; n < 4; ++n)
      weights[3 + first + n] -=
          kThirdDifference[-first] * edge.filter * least / mass * kThirdDifference[n] +
          kSecondDifferences[-first] * edge.long_filter * least / mass * kSecondDifferences[n];
  }
  return weights;
}

}  // namespace starquake
