#pragma once

// What a frame adds to a fluid's sums, for CPU and CUDA alike.

#include "codelets/kernels/frame_kernels.hpp"

namespace starquake::acoustic {

/// The products of the forward field with the adjoint's second difference in time, and then those
/// that only a density needs: with the adjoint itself, and of each with the other's sources.
enum SumArray : std::uint8_t {
  inertia_sum = FrameArrays::kIllumination + 1,
  restoring_sum,
  target_sum,
  sums_with_density
};

/// In an absorbing layer, a cell stands for a length that depends on the frequency. That is a plain
/// factor, plus another times the sum over time. The edge tables have the first less 1.
enum StretchRow : std::uint8_t { plain_stretch = 4, summed_stretch };

/// A product of those, by the number of sums in each term. A third sum is left out.
struct Stretches {
  float of[3] = {1, 0, 0};

  [[nodiscard]] STARQUAKE_INLINE Stretches times(const float* entry, int row_length) const {
    const float plain = 1 + entry[plain_stretch * std::ptrdiff_t{row_length}];
    const float summed = entry[summed_stretch * std::ptrdiff_t{row_length}];
    return {{of[0] * plain, of[1] * plain + of[0] * summed, of[2] * plain + of[1] * summed}};
  }
};

/// One column's arrays.
template <bool kDensity>
class CorrelatedColumn {
 public:
  STARQUAKE_INLINE CorrelatedColumn(const Update& update, const Correlation& arrays, int i, int j)
      : forward_(arrays.in_frame(i, j, 0)),
        before_(arrays.in_work(i, j, FrameArrays::step_before)),
        now_(update.state + update.layout.column(i, j) + update.written),
        after_(update.state + update.layout.column(i, j) + (update.layout.stride - update.written)),
        sums_(arrays.in_sums(i, j, 0)),
        apart_(arrays.sums.stride),
        levels_(update.layout.axes[2].table.in(update.constants)),
        row_length_(update.layout.axes[2].row_length),
        twice_summed_(update.layout.coefficients.of[0][0]) {
    for (int axis = 0; axis < 2; ++axis) {
      const AxisLayout& edges = update.layout.axes[axis];
      across_ =
          across_.times(edges.table.in(update.constants) + (axis == 0 ? i : j), edges.row_length);
    }
  }

  STARQUAKE_INLINE void add(int k) const {
    const Stretches by = across_.times(levels_ + k, row_length_);
    const float forward = forward_[k];
    const float change = after_[k] - now_[k];
    const float summed = by.of[1] * change + by.of[2] * after_[k];
    const float squares = sums_[FrameArrays::kIllumination * apart_ + k] + forward * forward;
    const float inertia = sums_[inertia_sum * apart_ + k] +
                          forward * (by.of[0] * (change - (now_[k] - before_[k])) + summed);
    if (kDensity)
      sums_[restoring_sum * apart_ + k] += forward * (by.of[0] * now_[k] + twice_summed_ * summed);
    sums_[FrameArrays::kIllumination * apart_ + k] = squares;
    sums_[inertia_sum * apart_ + k] = inertia;
  }

 private:
  const float* forward_;
  const float* before_;
  const float* now_;
  const float* after_;
  float* sums_;
  std::ptrdiff_t apart_;
  const float* levels_;
  int row_length_;
  float twice_summed_;  // what two sums over time multiply the main frequency by
  Stretches across_;
};

/// Only in a build with CUDA.
cuda::CorrelationKernel cuda_correlation(bool with_density);

}  // namespace starquake::acoustic
