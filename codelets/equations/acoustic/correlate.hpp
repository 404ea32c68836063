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

/// The adjoint field at the steps before, at and after a frame's.
struct ThreeSteps {
  float of[3];
};

/// In an absorbing layer, a cell stands for a length that depends on the frequency. The true
/// adjoint is the field times that: the inverse of what the layer does to a derivative. This
/// filter has a slow decay, whose sum passes from one frame to the next.
class Stretch {
 public:
  STARQUAKE_INLINE Stretch(const AxisLayout& edges, const float* constants, int index, int apart) {
    const float* entry = edges.table.in(constants) + index;
    a_ = entry[AxisLayout::a * std::ptrdiff_t{edges.row_length}];
    if (a_ == 0) return;
    gain_ = 1 / (1 + a_);
    decay_ = entry[AxisLayout::b * std::ptrdiff_t{edges.row_length}] * gain_;
    growth_ = 1 / decay_;
    float power = decay_;
    for (int left = apart - 1; left > 0; left /= 2, power *= power) {
      if (left % 2 == 1) between_ *= power;
    }
  }

  [[nodiscard]] STARQUAKE_INLINE bool acts() const { return a_ != 0; }

  STARQUAKE_INLINE void apply(const FrameSpan& span, float& kept, ThreeSteps& field) const {
    const auto weighed = [&](const float* by) {
      return by[0] * field.of[0] + growth_ * (by[1] * field.of[1] + growth_ * by[2] * field.of[2]);
    };
    float sum = kept + growth_ * weighed(span.of_later);
    kept = between_ * (decay_ * sum + weighed(span.of_earlier));
    for (float& value : field.of) {
      const float plain = value;
      value = gain_ * (plain - decay_ * a_ * sum);
      sum = decay_ * sum + plain;
    }
  }

 private:
  float a_;
  float gain_ = 1;
  float decay_ = 1;    // in a step
  float growth_ = 1;   // its inverse
  float between_ = 1;  // the decay in the steps between two frames
};

/// One column's arrays.
template <bool kDensity>
class CorrelatedColumn {
 public:
  STARQUAKE_INLINE CorrelatedColumn(const Update& update, const Correlation& arrays, int i, int j)
      : span_(arrays.span),
        along_x_(update.layout.axes[0], update.constants, i, span_.apart),
        along_y_(update.layout.axes[1], update.constants, j, span_.apart),
        forward_(arrays.in_frame(i, j, 0)),
        work_(arrays.in_work(i, j, FrameArrays::step_before)),
        now_(update.state + update.layout.column(i, j) + update.written),
        after_(update.state + update.layout.column(i, j) + (update.layout.stride - update.written)),
        sums_(arrays.in_sums(i, j, 0)),
        apart_(arrays.sums.stride) {}

  /// With the level's stretch, or with none.
  template <class... AlongZ>
  STARQUAKE_INLINE void add(int k, const AlongZ&... along_z) const {
    ThreeSteps field{{work_[k], now_[k], after_[k]}};
    if (along_x_.acts()) along_x_.apply(span_, work_[apart_ + k], field);
    if (along_y_.acts()) along_y_.apply(span_, work_[2 * apart_ + k], field);
    ((along_z.acts() ? along_z.apply(span_, work_[3 * apart_ + k], field) : void()), ...);
    const auto [before, now, after] = field.of;
    const float forward = forward_[k];
    const float squares = sums_[FrameArrays::kIllumination * apart_ + k] + forward * forward;
    const float inertia =
        sums_[inertia_sum * apart_ + k] + forward * ((after - now) - (now - before));
    if (kDensity) sums_[restoring_sum * apart_ + k] += forward * now;
    sums_[FrameArrays::kIllumination * apart_ + k] = squares;
    sums_[inertia_sum * apart_ + k] = inertia;
  }

 private:
  FrameSpan span_;
  Stretch along_x_;
  Stretch along_y_;
  const float* forward_;
  float* work_;  // the step before, and then what each axis's stretch keeps
  const float* now_;
  const float* after_;
  float* sums_;
  std::ptrdiff_t apart_;
};

/// Only in a build with CUDA.
cuda::CorrelationKernel cuda_correlation(bool with_density);

}  // namespace starquake::acoustic
