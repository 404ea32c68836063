#pragma once

#include "mesh/grid.hpp"
#include "scenario/medium.hpp"

namespace starquake {

/// A medium with a vertical axis of symmetry; c12 = c11 - 2 c66. SI units.
struct EffectiveMaterial {
  double density = 0;
  double c11 = 0;
  double c13 = 0;
  double c33 = 0;
  double c44 = 0;
  double c66 = 0;
};

/// Backus's long-wave equivalent of the layers between two depths.
EffectiveMaterial backus_average(std::span<const Layer> layers, double top, double bottom);

/// The average over the cell around node k, or half node k + 1/2.
EffectiveMaterial level_material(const Grid& grid, std::span<const Layer> layers, bool half, int k);

/// The density that the updates use for a velocity at (i, j, k).
double density_at(const Grid& grid, const Medium& medium, Field velocity, int i, int j, int k);

/// c13 / c33 at the top node of column (i, j): lambda / (lambda + 2 mu) in a single material.
double surface_coupling(const Grid& grid, const Medium& medium, int i, int j);

}  // namespace starquake
