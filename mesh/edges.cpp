#include "mesh/edges.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {
namespace {

constexpr double kReflection = 1e-4;

/// A plain PML blows up under a soft layer. The cure costs accuracy, so it is dosed by contrast.
double stabiliser_for(const MediumBounds& bounds) {
  if (bounds.uniform) return 0;
  return bounds.vs_max <= 2 * bounds.vs_min && bounds.vp_over_vs_max <= 2 ? 0.25 : 1;
}

}  // namespace

Edges::Edges(const Grid& grid, const MediumBounds& bounds)
    : grid_(grid),
      peak_damping_(-1.5 * bounds.vp_max * std::log(kReflection) /
                    (std::max(1, grid.boundaries.absorbing_cells) * grid.spacing)),
      peak_shift_(bounds.vs_min / (16 * grid.spacing)),
      stabiliser_(stabiliser_for(bounds)) {}

EdgeCoefficients Edges::at(int axis, int index, bool half) const {
  const Boundaries& boundaries = grid_.boundaries;
  const int before = boundaries.cells_before(axis);
  const int after = boundaries.cells_after();
  const int size = grid_.size[axis];

  // The layers begin half a cell outside the domain, so that N cells take N indices.
  const double position = index + (half ? 0.5 : 0);
  if (index < before) return absorbing(axis, (before - 0.5 - position) / before);
  if (index >= size - after) return absorbing(axis, (position - (size - after - 0.5)) / after);

  // A rigid wall lies on the outermost nodes, and the last half node is beyond it.
  if (boundaries.closed_sides) {
    if (index == size - 1) return {.keep_velocity = 0, .keep_stress = half ? 0.0 : 1.0};
    if (index == 0 && axis != 2 && !half) return {.keep_velocity = 0};
  }
  return {};
}

EdgeCoefficients Edges::absorbing(int axis, double depth) const {
  const double damping = peak_damping_ * depth * depth;
  const double shift = peak_shift_ * (1 - depth) + 0.07 * stabiliser_ * peak_damping_ * depth;
  const double b = std::exp(-(damping + shift) * grid_.time_step);
  const double sponge = axis == 2 ? 0 : 0.02 * stabiliser_ * peak_damping_ * std::pow(depth, 4);
  const double keep = std::exp(-sponge * grid_.time_step);
  return {damping / (damping + shift) * (b - 1), b, keep, keep};
}

}  // namespace starquake
