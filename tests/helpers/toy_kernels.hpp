#pragma once

// An equation without a meaning, which uses all that the solver allows and no real one does yet:
// three phases, two inputs, stencils of different reach, and corners. Each phase has one field.

#include <cmath>

#include "codelets/kernels/cuda/cuda.hpp"

namespace starquake::toy {

inline constexpr int kPhases = 3;
inline constexpr int kRecorded = 1;
inline constexpr int kWithTwoCopies = 2;

struct Reading {
  int phase;
  int reach;
  bool has_corners;
};

STARQUAKE_INLINE constexpr int inputs_of(int phase) { return phase == 0 ? 1 : 2; }

STARQUAKE_INLINE constexpr Reading reading(int phase, int input) {
  constexpr Reading kAll[kPhases][2] = {
      {{2, 1, true}}, {{0, 3, true}, {2, 2, false}}, {{1, 2, false}, {2, 1, false}}};
  return kAll[phase][input];
}

/// From the value that it replaces. read(input, a, b) is an input, a and b columns further on.
template <class Read>
STARQUAKE_INLINE float advanced(int phase, float old, const Read& read) {
  float sum = 0.5F * old;
  for (int input = 0; input < inputs_of(phase); ++input) {
    const Reading how = reading(phase, input);
    for (int a = -how.reach; a <= how.reach; ++a) {
      for (int b = -how.reach; b <= how.reach; ++b) {
        if (how.has_corners || a * b == 0)
          sum = fmaf(static_cast<float>(30 + 7 * a + b) / 4096, read(input, a, b), sum);
      }
    }
  }
  return sum;
}

/// Those of an update, in a form that a GPU can take. Only a first input has corners.
struct Inputs {
  explicit Inputs(const Update& update, int phase)
      : first(update.inputs[0]),
        second(static_cast<const Input&>(update.inputs[inputs_of(phase) - 1])) {}

  WholeInput first;
  Input second;
};

STARQUAKE_INLINE void advance_point(int phase, const Update& update, const Inputs& inputs, int i,
                                    int j, int k) {
  const Layout& layout = update.layout;
  float& value = update.state[update.written + layout.column(i, j) + k];
  value = advanced(phase, value, [&](int n, int a, int b) {
    const Input& input = n == 0 ? inputs.first : inputs.second;
    const int at[2] = {i + a, j + b};
    int high[2];
    int beyond[2];
    for (int axis = 0; axis < 2; ++axis) {
      high[axis] = at[axis] < 0 ? 0 : 1;
      beyond[axis] = at[axis] < 0 ? -1 - at[axis] : at[axis] - layout.size(axis);
    }
    if (beyond[0] < 0 && beyond[1] < 0) {
      const int copies = reading(phase, n).phase == kWithTwoCopies ? 2 : 1;
      return input.state[layout.column(at[0], at[1], copies) + k];
    }
    if (beyond[0] >= 0 && beyond[1] >= 0) {
      const float* column = inputs.first.corners[high[0]][high[1]][beyond[0]][beyond[1]].first;
      return column == nullptr ? 0.0F : column[k];
    }
    const int axis = beyond[0] < 0 ? 1 : 0;
    const float* plane = input.halo[2 * axis + high[axis]][beyond[axis]];
    return plane == nullptr ? 0.0F : plane[at[1 - axis] * layout.pitch + k];
  });
}

/// Only in a build with CUDA.
cuda::RectKernel cuda_kernel(int phase);

}  // namespace starquake::toy
