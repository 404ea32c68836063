#include "mesh/averaging.hpp"

#include <algorithm>
#include <numeric>

#include "scenario/survey.hpp"

namespace starquake {

Averaging::Averaging(const Scenario& scenario, const AveragingRule& rule)
    : grid_(scenario),
      medium_(*scenario.medium),
      whole_(scenario.whole_domain ? *scenario.whole_domain : scenario.domain),
      rule_(rule),
      has_points_(!medium_.points(0).empty() && !scenario.has_older_scheme),
      top_speed_(scenario.fastest_vp() * scenario.longest_time_step() / scenario.time_step) {
  for (const Layer& layer : medium_.layers()) {
    if (&layer != medium_.layers().data())
      joints_[2].push_back((layer.top - whole_.corner[2]) / whole_.spacing);
  }
  for (int axis = 0; axis < 3; ++axis) {
    offset_[axis] = first_node(whole_, scenario.domain, axis) - grid_.boundaries.cells_before(axis);
    // Each point stands for what is nearest to it.
    const std::span<const double> points = medium_.points(axis);
    for (std::size_t n = 1; has_points_ && n < points.size(); ++n)
      joints_[axis].push_back((std::midpoint(points[n - 1], points[n]) - whole_.corner[axis]) /
                              whole_.spacing);
    for (int n = 1; !has_points_ && medium_.layers().empty() && n < whole_.nodes[axis]; ++n)
      joints_[axis].push_back(n - 0.5);
  }
}

bool Averaging::is_mirrored(int axis, bool at_end) const {
  const Mirrors mirrors = grid_.mirrors(axis);
  return (rule_.mirrors_closed_sides || (axis == 2 && !at_end)) &&
         (at_end ? mirrors.at_last : mirrors.at_first);
}

int Averaging::node_of(int axis, int index) const {
  const int image = grid_.mirrors(axis).of(index).index;
  if (medium_.layers().empty()) return grid_.in_domain(axis, image) + offset_[axis];
  return axis == 2 ? image + offset_[axis] : 0;
}

CellFilter::Cell Averaging::cell_at(int axis, bool half, int node) const {
  const auto top = [&](int k) {
    return axis == 2 && rule_.level_top != nullptr ? rule_.level_top(grid_, half, k)
                                                   : k - (half ? 0 : 0.5);
  };
  CellFilter::Cell cell{top(node), top(node + 1)};
  const bool is_layered = !medium_.layers().empty();
  if (is_layered && axis < 2) return cell;

  // A model's outermost cells go on through the absorbing layers, so they must not overshoot.
  const int last = whole_.nodes[axis] - 1;
  if (last == 0) return {-0.5, 0.5, true};
  if (const bool mirrored = is_mirrored(axis, false); mirrored || !is_layered) {
    cell = {std::max(cell.from, 0.0), node < 0 ? 0.5 : cell.to, node < (mirrored ? 0 : 1)};
  }
  if (const bool mirrored = is_mirrored(axis, true); mirrored || !is_layered) {
    cell = {std::min(cell.from, last - 0.5), std::min<double>(cell.to, last),
            cell.is_sealed || node > last - (mirrored ? 0 : 1)};
  }
  return cell;
}

CellFilter Averaging::filter(int axis, bool half, int first, int count) const {
  CellFilter::Pieces pieces{joints_[axis]};
  if (is_mirrored(axis, false)) pieces.mirrors.push_back(0);
  if (is_mirrored(axis, true)) pieces.mirrors.push_back(whole_.nodes[axis] - 1);
  return {rule_.smoothing, pieces, [&](int node) { return cell_at(axis, half, node); }, first,
          count};
}

}  // namespace starquake
