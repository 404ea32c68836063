#include "codelets/equations/acoustic/edges.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/equations/acoustic/fluid.hpp"

namespace starquake {
namespace {

/// In crossings of a cell by the fastest wave. Waves that graze a layer need it this high, and more
/// would make the layer's first cells reflect.
constexpr double kPeakDamping = 5.76;
/// With fewer cells that profile would be too steep to be stable, so it is lower.
constexpr double kFullCells = 12;

}  // namespace

FluidEdges::FluidEdges(const Grid& grid, const MediumBounds& bounds) : grid_(grid) {
  const double cells = std::max(1, grid.boundaries.absorbing_cells);
  const double fastest = bounds.vp_max / grid.spacing;
  const double slowest = bounds.vp_min / grid.spacing;
  const double share = std::min(1.0, cells / kLeastAcousticCells);
  const double fullness =
      std::clamp((cells - kLeastAcousticCells) / (kFullCells - kLeastAcousticCells), 0.0, 1.0);
  peak_damping_ = kPeakDamping * fastest * share * share * (1 + fullness) / 2;
  // The memory variables of an older run belong to its damping, which reflected 1e-5.
  if (grid.has_older_scheme)
    peak_damping_ = 2 * std::log(1e5) * fastest / cells * std::pow(share, 3);
  // Where both the density and the speed jump, waves trapped beside a layer can grow without this.
  const double contrast =
      std::log(bounds.density_max / bounds.density_min) / std::log(kMaxDensityRatio);
  inner_shift_ = 0.12 * std::lerp(slowest, fastest, contrast) + 0.24 * (1 - share) * fastest;
  outer_shift_ = 0.005 * slowest + 0.24 * (1 - share) * fastest;
}

FluidDamping FluidEdges::at_depth(double depth) const {
  const double damping = peak_damping_ * std::pow(depth, 3);
  const double rate = damping + std::lerp(inner_shift_, outer_shift_, depth);
  const double lost = std::expm1(-rate * grid_.time_step);
  return {damping / rate * lost, 1 + lost};
}

FluidDamping FluidEdges::at(int axis, int index) const {
  constexpr double kNudge = 1e-4;  // cells
  const int cells = grid_.boundaries.absorbing_cells;
  // The layers begin half a cell outside the domain, so that N cells take N indices.
  const double above = grid_.boundaries.cells_before(axis) - 0.5 - index;
  const double below = index - (grid_.size[axis] - grid_.boundaries.cells_after() - 0.5);
  const double inside = std::max(above, below);
  if (inside < 0) return {};

  FluidDamping here = at_depth(inside / cells);
  const double nudge = above > 0 ? -kNudge : kNudge;
  const FluidDamping next = at_depth((inside + nudge) / cells);
  const FluidDamping previous = at_depth((inside - nudge) / cells);
  here.a_slope = (next.a - previous.a) / (2 * kNudge);
  here.b_slope = (next.b - previous.b) / (2 * kNudge);
  return here;
}

}  // namespace starquake
