#pragma once

// The kernels of the zones that follow the ground: a curved solid, and the water above it.
// docs/seismology/terrain.md has the equations.
//
// Both take a step in two stages, column by column. The first finds the values of a cell, as
// kernels/kernels.hpp places them, and the second their divergence. Along a tilted level, a
// difference in x or y is off by the slope times that in z. That one is the *slide*, which stays on
// the levels of what it differences.

#include "codelets/equations/elastic/kernels/coupling.hpp"
#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/equations/elastic/kernels/tiling.hpp"
#include "codelets/equations/elastic/terrain/floor.hpp"

namespace starquake::elastic {

/// The weights of the two nearer points in a slide, and of the farther ones.
inline constexpr double kSlideNear = 2.0 / 3;
inline constexpr double kSlideFar = -1.0 / 12;
/// What a ColumnShape's tilts are multiplied by. The stretch in z carries the last weight.
inline constexpr double kTiltUnit = kSlideNear * kMeanNear / kVerticalNear;

/// At each end a slide gains a matrix over that many levels, whose rows lie as those of a closure.
inline constexpr int kSlideLevels = 12;
inline constexpr int kSlideBottomLane = 24;
inline constexpr int kSlideLanes = 48;

/// In a phase's table they follow the closure and the couplings.
STARQUAKE_INLINE constexpr int slide_row(bool of_force, bool half, int tap) {
  return kClosureFloats + 2 * kCouplingFloats +
         (((of_force ? 2 : 0) + (half ? 1 : 0)) * kSlideLevels + tap) * kSlideLanes;
}
/// Then comes each level's share of the top's tilt, for the nodes and for the half levels.
STARQUAKE_INLINE constexpr int share_row(bool half, int levels) {
  return slide_row(true, true, kSlideLevels) + (half ? levels + kMaxLanes : 0);
}

/// What the water's first stage finds: the pressure's gradient, over the density.
enum Flux : std::uint8_t { flux_x, flux_y, flux_z, fluxes };

/// How many arrays pass through the two stages.
struct StageCounts {
  int first_input;  // the fields that the first reads
  int inputs;
  int cell_means;  // that it slides
  int values;      // of a cell
  int force_means;

  /// The input and the cells each have a ring of so many planes on a GPU, and the shapes one more.
  static constexpr int kPlanes = 4;
  /// A column's shape is padded there, or those of all rows would lie in the same banks.
  static constexpr int kShapeBytes = sizeof(ColumnShape) + 16;

  [[nodiscard]] constexpr TileContents in_tile() const {
    return {.input_planes = kPlanes * inputs,
            .cell_planes = kPlanes * values + cell_means + force_means,
            .table_floats = share_row(false, 0),
            .bytes_per_row = (kPlanes + 1) * kShapeBytes,
            .bottom_quads = kSlideLevels / 4,
            .fewest_quads = 7,
            .time_at_top = 1};
  }
};
inline constexpr StageCounts kSolidStages{vx, 3, stresses - 1, stresses, 3};
inline constexpr StageCounts kWaterStages{kPressure, 1, 2, fluxes, 1};

/// For the best instruction set that this processor has.
cpu::RectKernel cpu_curved_kernel(Kernel kernel);
cpu::RectKernel cpu_water_kernel();
/// Only in a build with CUDA.
cuda::RectKernel cuda_curved_kernel(Kernel kernel);
cuda::RectKernel cuda_water_kernel();

}  // namespace starquake::elastic
