#pragma once

// What passes between zones in a step, column by column, on CPU and CUDA alike.
//
// A step takes a ghost level's velocity into the strains at that end, and replaces it by the force
// on it, which is a traction. That belongs to the other zone, and is pushed there. Each zone's
// velocity at the end is then complete, and fills the other's ghost level. The push is the
// transpose of the filling, so energy is conserved.

#include "codelets/equations/elastic/differences.hpp"
#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/equations/elastic/terrain/floor.hpp"
#include "codelets/kernels/pointwise.hpp"
#include "codelets/kernels/surroundings.hpp"

namespace starquake::elastic {

/// The three components at one end of a column. The phases of the tractions and of the velocities
/// at the ends have one of these as the column of a field for the top, and one for the bottom.
struct alignas(16) EndValues {
  float of[4];
};
inline constexpr int kEndLevels = 4;

/// A coarse column reads up to this many fine ones beyond its own node, at the widest ratio.
inline constexpr int kCouplingReach = 6;
using Ends = starquake::Surroundings<kCouplingReach>;

/// One end's numbers, as they follow the closure in the tables of the phases.
struct Coupling {
  static constexpr int kMostTaps = 12;

  /// The weights along x and y of the other zone's columns. They are by the remainder of a column's
  /// index over `divisor`, and begin `before` the column index * multiple / divisor.
  EndValues weights[2][3][kMostTaps];
  float multiple;
  float divisor;
  float before;
  float taps;
  /// From the half levels to the end, inwards.
  float extrapolation[kClosureRows];
  /// What a traction adds to the divergence at the end's node, and at those half levels.
  float node_lift;
  float half_lifts[kClosureRows];
};
inline constexpr int kCouplingFloats = sizeof(Coupling) / sizeof(float);

enum class Passing : std::uint8_t { tractions, push, velocities, ghosts };

STARQUAKE_INLINE const Coupling& coupling_of(const Update& update, int end) {
  return Offset<Coupling>{update.layout.table.floats + kClosureFloats}.in(update.constants)[end];
}

/// The nth level from an end of a column of `nz`, for a component. The ghost level is -1.
STARQUAKE_INLINE int level_from(int end, int nz, int component, int n) {
  return end == 0 ? 1 + n : nz - (component == vz ? 3 : 2) - n;
}

/// 1 / kappa in x times that in y, at a component's place; 0 on the walls, where it is held.
STARQUAKE_INLINE float inverse_area(const Update& update, int component, int i, int j) {
  float product = 1;
  for (int axis = 0; axis < 2; ++axis) {
    const AxisLayout& edges = update.layout.axes[axis];
    const int index = axis == 0 ? i : j;
    const bool half = axis == component;
    if (index == edges.mirrors.last || (index == edges.mirrors.first && !half)) return 0;
    product *= edges.table.in(
        update.constants)[(inverse_stretch + (half ? 1 : 0)) * edges.row_length + index];
  }
  return product;
}

/// Takes the tractions or the velocities at both ends from the velocity, which has that shape.
template <Passing kPassing>
STARQUAKE_INLINE void take_ends(const Update& update, const Shape& shape, int i, int j) {
  const float* column = update.input.state + shape.column(i, j);
  for (int end = 0; end < 2; ++end) {
    if (!update.layout.is_open[end]) continue;
    EndValues values{};
    for (int c = 0; c < 3; ++c) {
      const auto at = [&](int n) {
        return column[c * shape.stride + level_from(end, shape.nz, c, n)];
      };
      if (update.layout.is_water) {
        // Its push was left in the other copy, by the step before.
        const int other = (update.step % 2 == 0 ? -1 : 1) * (kPressure + 1);
        if (kPassing == Passing::tractions)
          values.of[c] = column[(other + c) * shape.stride + ghost_level(shape, c)];
      } else if (kPassing == Passing::tractions) {
        const float inverse = inverse_area(update, c, i, j);
        values.of[c] = inverse > 0 ? at(-1) / inverse : 0;
      } else if (c != vz) {
        values.of[c] = at(0);
      } else {
        for (int n = 0; n < kClosureRows; ++n)
          values.of[c] += coupling_of(update, end).extrapolation[n] * at(n);
      }
    }
    *Offset<EndValues>().in(update.state + update.layout.column(i, j) +
                            end * update.layout.stride) = values;
  }
}

/// The values of the zone beyond an end, summed along x and then along y.
class Crossover {
 public:
  /// The other zone's ends have that shape.
  STARQUAKE_INLINE Crossover(const Update& update, const Ends& other, const Shape& shape, int end)
      : update_(update),
        other_(other),
        shape_(shape),
        end_(end),
        coupling_(coupling_of(update, end)),
        divisor_(static_cast<int>(coupling_.divisor)),
        taps_(static_cast<int>(coupling_.taps)) {}

  /// The other zone's indices [first, end) that one of this zone reads.
  [[nodiscard]] STARQUAKE_INLINE int first(int index) const {
    return index / divisor_ * static_cast<int>(coupling_.multiple) -
           static_cast<int>(coupling_.before);
  }
  [[nodiscard]] STARQUAKE_INLINE int end(int index) const { return first(index) + taps_; }

  /// At plane i of this zone, and at the other's index y.
  [[nodiscard]] STARQUAKE_INLINE EndValues along_x(int i, int y) const {
    const auto in = [&](FieldColumn column) {
      return *Offset<EndValues>().in(column.first + (1 - end_) * column.stride);
    };
    if (first(i) >= 0 && end(i) <= shape_.nx && y >= 0 && y < shape_.ny)
      return sum(0, i, [&](int x) { return in(other_.inside(shape_, 2, x, y)); });
    return sum(0, i, [&](int x) { return in(other_.at(update_, shape_, 2, x, y)); });
  }

  /// At an index of this zone along an axis, of at(the other's index).
  template <class At>
  [[nodiscard]] STARQUAKE_INLINE EndValues sum(int axis, int index, const At& at) const {
    const EndValues* weights = coupling_.weights[axis][index % divisor_];
    const int from = first(index);
    EndValues total{};
    for (int tap = 0; tap < taps_; ++tap) {
      const EndValues value = at(from + tap);
      const EndValues weight = weights[tap];
      for (int c = 0; c < 4; ++c) total.of[c] += weight.of[c] * value.of[c];
    }
    return total;
  }

 private:
  const Update& update_;
  const Ends& other_;
  const Shape& shape_;
  int end_;
  const Coupling& coupling_;
  int divisor_;
  int taps_;
};

/// Gives an end of the velocity's column the tractions or the velocities that come across it.
template <Passing kPassing>
STARQUAKE_INLINE void give_end(const Update& update, const EndValues& values, int end, int i,
                               int j) {
  const Layout& layout = update.layout;
  if (layout.is_water) {
    if (kPassing == Passing::ghosts)
      move_floor(update, values.of, coupling_of(update, end).node_lift, i, j);
    return;
  }
  float* column = update.state + update.written + layout.column(i, j);
  const Coupling& coupling = coupling_of(update, end);
  // The end's node for vx and vy, and then its half levels for vz.
  constexpr int kGiven = kPassing == Passing::ghosts ? 3 : 2 + kClosureRows;
  // All loads come before the stores, which a GPU would otherwise wait for one by one.
  float* places[kGiven];
  float sums[kGiven];
  for (int n = 0; n < kGiven; ++n) {
    const int c = n < vz ? n : vz;
    const int k = level_from(end, layout.nz, c, kPassing == Passing::ghosts ? -1 : n - c);
    const float inverse = inverse_area(update, c, i, j);
    places[n] = column + c * layout.stride + k;
    if (kPassing == Passing::ghosts) {
      sums[n] = inverse > 0 ? values.of[c] : 0;
    } else {
      const float lift = c == vz ? coupling.half_lifts[n - c] : coupling.node_lift;
      sums[n] = *places[n] + (inverse * values.of[c]) * lift * buoyancy_at(update, c, i, j, k);
    }
  }
  for (int n = 0; n < kGiven; ++n) *places[n] = sums[n];
}

/// The input of an amendment that lies beyond an end.
inline const WholeInput& input_beyond(const Update& update, int end) {
  return update.inputs[end == 1 && update.layout.is_open[0] ? 1 : 0];
}

cpu::RectKernel cpu_coupling(Passing passing);
/// Only in a build with CUDA.
cuda::RectKernel cuda_coupling(Passing passing);

}  // namespace starquake::elastic
