#pragma once

// What goes into a block and what is taken from it: sources, probes, views and the ground's motion.

#include "codelets/kernels/shape.hpp"

namespace starquake {

/// What a source adds in each of some consecutive steps.
struct SourceSeries {
  int first_step;
  int steps;
  std::int64_t first_amplitude;
};

struct SourceTerm {
  float weight;
  int series;
};

/// A value that sources add to, in the order of its terms.
struct SourceTarget {
  int i;  // targets are sorted by column
  int j;
  int k;
  int field;
  int first_step;
  int end_step;
  std::int64_t first_term;
  std::int64_t end_term;
};

struct SourceLayout {
  int target_count = 0;
  int first_step = 0;
  int end_step = 0;
  bool are_forces = false;  // which the buoyancy multiplies

  Offset<SourceTarget> targets;  // all four in the constants
  Offset<SourceTerm> terms;
  Offset<SourceSeries> series;
  Offset<float> amplitudes;

  [[nodiscard]] bool act_in(int step) const { return step >= first_step && step < end_step; }
};

/// A weighted sum over a box of one field.
struct Probe {
  static constexpr int kWidth = 8;

  int i;  // the box's first column; probes are sorted by it
  int j;
  std::int64_t at;  // of the box's first value in the state
  int count[3];
  float weights[3][kWidth];
};

/// What one zone of a block has of a snapshot's view. Its values lie as [component][x][y][z].
struct ViewPart {
  Rect columns;  // in the domain's spacing
  static constexpr int kGround = -1;

  int first_level = 0;  // among Grid::shown, if it is resampled; or kGround
  int levels = 0;
  int components = 0;
  std::int64_t at = 0;  // in the block's frame
  int ratio =
      0;  // of the zone's spacing to the domain's; 0 on a uniform grid, which is not resampled

  [[nodiscard]] STARQUAKE_INLINE std::int64_t index(int component, int i, int j) const {
    const std::int64_t plane =
        std::int64_t{component} * (columns.i1 - columns.i0) + (i - columns.i0);
    return at + (plane * (columns.j1 - columns.j0) + (j - columns.j0)) * levels;
  }
  [[nodiscard]] std::int64_t end() const { return at + components * columns.count() * levels; }
};

/// What a column keeps of the ground's horizontal motion. Differences and sums of velocities
/// stand for acceleration and displacement.
enum Motion : std::uint8_t {
  last_vx,
  last_vy,
  sum_vx,
  sum_vy,
  peak_velocity,
  peak_difference,
  peak_sum,
  motion_values
};

/// Those in which a map's oscillators keep their peaks, over half a circle.
inline constexpr int kMapDirections = 36;

/// What a column keeps for each period of a response spectrum, after its Motion. It counts
/// accelerations in velocities per step.
enum Response : std::uint8_t {
  response_x,
  response_y,
  change_x,
  change_y,
  longest_response,
  first_response_peak,
  response_values = first_response_peak + kMapDirections
};

struct MotionLayout {
  int level = 0;  // at which it is followed
  int steps = 0;  // for which it is
  int periods = 0;
  Offset<float> kept;  // in the state, as [x][y][values()]
  /// In the constants: the directions' cosines, their sines, and each Oscillator's loss and gain.
  Offset<float> table;

  [[nodiscard]] STARQUAKE_INLINE int values() const {
    return motion_values + periods * response_values;
  }
};

/// What the recorded phase reports of its fields.
struct Measures {
  float peak;     // the largest size of any value; NaN if there is one
  double energy;  // kinetic in a solid and potential in a fluid, but for a constant factor
};

}  // namespace starquake
