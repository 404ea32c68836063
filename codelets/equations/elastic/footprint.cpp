#include "codelets/equations/elastic/footprint.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/equations/elastic/edges.hpp"
#include "codelets/equations/elastic/vertical.hpp"
#include "scenario/medium/jumps.hpp"

namespace starquake {
namespace {

/// The levels [begin, end) without those that a one-sided stencil would have beyond a jump. Its
/// farther points have large weights, and the motion bends there.
std::array<int, 2> short_of_jumps(const Grid& grid, const Medium& medium, bool half,
                                  const Vec3& position, std::array<int, 2> levels) {
  constexpr double kClearance = 0.5;  // levels
  const double shift = half ? 0.5 : 0;
  const double index = grid.index_at(2, position[2]) - shift;
  const auto jump_from = [&](int end, int inward) {
    const double depth = first_jump(medium, grid.spacing / grid.ratio,
                                    {position[0], position[1], grid.position(2, end)},
                                    grid.position(2, end + inward * (kLagrangePoints + 1)));
    return grid.index_at(2, depth) - shift - inward * kClearance;
  };
  const auto [begin, end] = levels;
  // It keeps as many points beyond the position as before it.
  const int before = static_cast<int>(std::floor(index)) + 1;
  if (const int outer = std::max(1, before - begin);
      (grid.boundaries.free_surface || grid.is_open[0]) && 2 * outer < kLagrangePoints) {
    const auto clear = static_cast<int>(std::floor(jump_from(grid.first(2), 1))) + 1;
    return {begin, std::min(end, std::max(clear, begin + 2 * outer))};
  }
  if (const int outer = std::max(1, end - before); grid.is_open[1] && 2 * outer < kLagrangePoints) {
    const auto clear = static_cast<int>(std::ceil(jump_from(grid.last(2), -1)));
    return {std::max(begin, std::min(clear, end - 2 * outer)), end};
  }
  return levels;
}

}  // namespace

Interpolation stencil_along(const Grid& grid, const Medium& medium, int axis, bool half,
                            const Vec3& position) {
  const bool last_is_beyond_wall = half && grid.size[axis] > 1;
  const auto ghosts = [&](int end) { return axis == 2 && grid.is_open[end] ? 1 : 0; };
  std::array points{ghosts(0), grid.size[axis] - ghosts(1) - (last_is_beyond_wall ? 1 : 0)};
  if (axis == 2 && !grid.has_older_weights)
    points = short_of_jumps(grid, medium, half, position, points);
  return interpolate_at(grid.index_at(axis, position[axis]) - (half ? 0.5 : 0), points[0],
                        points[1]);
}

Interpolation per_length(const Grid& grid, int axis, bool half, Interpolation weights) {
  for (int n = 0; n < weights.count; ++n) {
    const int index = weights.first + n;
    weights.weights[n] /= grid.spacing * edge_at(grid, axis, index, half).stretch *
                          (axis == 2 ? level_weight(grid, half, index) : 1);
  }
  return weights;
}

Footprint::Footprint(const Grid& grid, const Medium& medium, const Vec3& position) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const bool half : {false, true}) {
      along_[axis][half ? 1 : 0] =
          per_length(grid, axis, half, stencil_along(grid, medium, axis, half, position));
    }
  }
}

NodeBox Footprint::box() const {
  NodeBox all;
  for (int axis = 0; axis < 3; ++axis) {
    const auto& [nodes, halves] = along_[axis];
    all.first[axis] = std::min(nodes.first, halves.first);
    all.count[axis] =
        std::max(nodes.first + nodes.count, halves.first + halves.count) - all.first[axis];
  }
  return all;
}

}  // namespace starquake
