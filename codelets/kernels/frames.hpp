#pragma once

// What a gradient keeps of the forward waves, and what it sums over time; for CPU and CUDA alike.

#include "codelets/kernels/pointwise.hpp"
#include "codelets/kernels/surroundings.hpp"

namespace starquake {

/// A recursive filter from one frame to the next. Each state adds the last value to a share of
/// itself.
struct FrameFilter {
  static constexpr int kStates = 3;

  float direct = 0;
  float weights[kStates] = {};
  float decays[kStates] = {};
};

/// Sums a field over the steps from the one before a frame's to the one before the next frame's,
/// from its three steps around each of the two.
struct FrameSpan {
  int apart = 1;
  float of_earlier[3] = {};
  float of_later[3] = {};
};

/// A block's part of a frame in one zone, and what goes with it in the adjoint run. All three have
/// the same rows and margins.
struct FrameArrays {
  /// The work has one of each of these for every component, of the adjoint field at a frame's step.
  enum Work : std::uint8_t { step_before, at_step, filtered, first_state };
  /// The first of the sums: of the forward field's squares. The equation gives the others meaning.
  static constexpr int kIllumination = 0;

  int components = 0;
  int kinds = 0;  // of the work. The equation may have arrays of its own after those
  WideArrays frame;
  WideArrays work;
  WideArrays sums;

  [[nodiscard]] STARQUAKE_INLINE int work_array(int kind, int component = 0) const {
    return kind * components + component;
  }
  [[nodiscard]] STARQUAKE_INLINE bool has(Work kind) const { return kind < kinds; }
};

/// Those on a device, a step after the frame's. The update's two copies have the adjoint field at
/// the frame's step and after it.
struct Correlation : FrameArrays {
  const float* frame_values = nullptr;
  float* work_values = nullptr;
  float* sum_values = nullptr;
  FrameSpan span;

  [[nodiscard]] STARQUAKE_INLINE const float* in_frame(int i, int j, int component) const {
    return frame_values + frame.at(i, j, component);
  }
  [[nodiscard]] STARQUAKE_INLINE float* in_work(int i, int j, int kind, int component = 0) const {
    return work_values + work.at(i, j, work_array(kind, component));
  }
  [[nodiscard]] STARQUAKE_INLINE float* in_sums(int i, int j, int array) const {
    return sum_values + sums.at(i, j, array);
  }
};

/// Takes the fields of one copy, times a factor, into wide arrays.
struct FieldCopy {
  Surroundings<2> from;
  Rect columns;
  WideArrays shape;
  float* to;  // from the first of those arrays that it writes
  float factor;

  [[nodiscard]] STARQUAKE_INLINE FieldColumn source(const Update& update, int i, int j) const {
    return from.at(update, update.layout, update.layout.fields.count, i, j);
  }
};

/// A block's columns with the margin of such arrays.
STARQUAKE_INLINE Rect with_margin(const Shape& shape, const WideArrays& arrays) {
  return {-arrays.before, shape.nx + arrays.after, -arrays.before, shape.ny + arrays.after};
}

/// Filters the work's value at that offset from a component's array of the kind `at_step`.
STARQUAKE_INLINE void filter_value(const FrameFilter& filter, std::ptrdiff_t apart, float* value) {
  float sum = filter.direct * *value;
  for (int n = 0; n < FrameFilter::kStates; ++n) {
    float& state = value[(FrameArrays::first_state - FrameArrays::at_step + n) * apart];
    sum += filter.weights[n] * state;
    state = filter.decays[n] * state + *value;
  }
  value[(FrameArrays::filtered - FrameArrays::at_step) * apart] = sum;
}

/// Adds the force at one of a scalar's source targets, times another field there, to a sum.
struct TargetWeighing {
  const float* other;  // its column (0, 0), and the floats to the next plane
  std::ptrdiff_t plane;
  WideArrays shape;
  float* sums;  // from the array that it adds to
  float factor;

  STARQUAKE_INLINE void weigh(const Update& update, const SourceTarget& target) const {
    if (update.step < target.first_step || update.step >= target.end_step) return;
    const int i = target.i;
    const int j = target.j;
    const int k = target.k;
    float force = factor * add_terms(update, target, 0);
    if (!update.layout.sources.are_forces) force /= buoyancy_at(update, 0, i, j, k);
    sums[shape.at(i, j, 0) + k] -= force * other[i * plane + std::ptrdiff_t{j} * shape.row + k];
  }
};

}  // namespace starquake
