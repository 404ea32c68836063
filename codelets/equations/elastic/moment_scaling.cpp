#include "codelets/equations/elastic/moment_scaling.hpp"

#include <algorithm>
#include <cmath>

#include "scenario/medium/jumps.hpp"

namespace starquake {
namespace {

/// To each side of a jump, the cells over which the averages spread it.
constexpr int kSpread = 2;

/// Whether one column of cells can stand for all those around a position.
bool is_level(const Medium& medium, const Vec3& position, double spacing) {
  const double own = medium.at_point(position).vs;
  return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int side) {
    Vec3 beside = position;
    beside[side / 2] += (side % 2 == 0 ? -kSpread : kSpread) * spacing;
    return std::abs(std::log(medium.at_point(beside).vs / own)) <= kLeastJump;
  });
}

}  // namespace

MomentScaling::MomentScaling(const Grid& grid, const Solid& solid, const Vec3& position, int begin,
                             int end)
    : begin_(begin) {
  const Medium& medium = solid.medium();
  const auto [x, y, depth] = position;
  const double top = grid.position(2, grid.in_domain(2, begin - kSpread));
  const double bottom = grid.position(2, grid.in_domain(2, end + kSpread));
  if (grid.has_older_weights ||
      first_jump(medium, grid.spacing / grid.ratio, {x, y, top}, bottom) == bottom ||
      !is_level(medium, position, grid.spacing))
    return;

  // Right on a jump, half of the source lies on each side.
  double shear_compliance = 0;
  double compliance = 0;
  double coupling = 0;
  const double rounding = 1e-6 * grid.spacing;
  for (const double side : {depth - rounding, depth + rounding}) {
    const Material own =
        medium.at_point({x, y, std::clamp(side, top + rounding, bottom - rounding)});
    shear_compliance += 0.5 / own.mu();
    compliance += 0.5 / own.p_modulus();
    coupling += 0.5 * own.lambda() / own.p_modulus();
  }
  const auto nearest = [&](int axis) {
    return static_cast<int>(std::lround(grid.index_at(axis, position[axis])));
  };
  for (const SolidCell& cell :
       solid.cells({{nearest(0), nearest(1), begin}, {1, 1, end - begin}})) {
    const Moduli& c = cell.moduli;
    levels_.push_back(
        {{c.shear[1] * shear_compliance, c.shear[0] * shear_compliance, c.along[2] * compliance},
         {c.between[1] * compliance - coupling, c.between[0] * compliance - coupling}});
  }
}

}  // namespace starquake
