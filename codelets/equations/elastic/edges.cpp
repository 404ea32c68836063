#include "codelets/equations/elastic/edges.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {
namespace {

constexpr double kStrongestFilter = 0.1;
/// From here on, the filter's taps reach no point inside the domain.
constexpr double kFirstFiltered = 1.5;

/// `depth` counts cells from the domain's outermost node.
double stretch_at(const Boundaries& boundaries, double depth) {
  const double cells = boundaries.absorbing_cells;
  const auto bend = [](double at) { return std::sqrt(at * at + 9) - 3; };
  depth = std::min(depth, cells);
  return std::exp((std::log(boundaries.stretch) - 1) * bend(depth) / bend(cells) +
                  std::pow(depth / cells, 6));
}

}  // namespace

EdgeCoefficients edge_at(const Grid& grid, int axis, int index, bool half) {
  const Boundaries& boundaries = grid.boundaries;
  const int last = grid.size[axis] - 1;
  const double position = index + (half ? 0.5 : 0);
  const double depth = std::max(boundaries.cells_before(axis) - position,
                                position - (last - boundaries.cells_after()));
  EdgeCoefficients edge;
  if (depth > 0 && (position < last || !boundaries.closed_sides))
    edge.stretch = stretch_at(boundaries, depth);
  if (depth >= kFirstFiltered && position <= last)
    edge.filter = kStrongestFilter * std::pow(1 - 1 / edge.stretch, 1.5);

  // A rigid wall lies on the outermost nodes, and the last half node is beyond it.
  if (position >= last || (position == 0 && (axis != 2 || !boundaries.free_surface)))
    edge.keep_velocity = 0;
  if (position > last) edge.keep_stress = 0;
  return edge;
}

}  // namespace starquake
