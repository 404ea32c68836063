#pragma once

// What a frame adds to a fluid's sums, for CPU and CUDA alike.

#include <type_traits>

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

/// Neighbours along z, which a GPU's thread loads at once.
template <int kCount>
struct alignas(kCount * sizeof(float)) Levels {
  float of[kCount];

  STARQUAKE_INLINE static Levels load(const float* from) {
    if constexpr (kCount == 1) return {*from};
    return *reinterpret_cast<const Levels*>(from);
  }
  STARQUAKE_INLINE void store(float* to) const {
    if constexpr (kCount == 1) {
      *to = of[0];
    } else {
      *reinterpret_cast<Levels*>(to) = *this;
    }
  }
};

/// One column's arrays.
template <bool kDensity>
class CorrelatedColumn {
 public:
  STARQUAKE_INLINE CorrelatedColumn(const Update& update, const Correlation& arrays, int i, int j)
      : span_(arrays.span),
        along_x_(update.layout.axes[0], update.constants, i, span_.apart),
        along_y_(update.layout.axes[1], update.constants, j, span_.apart),
        along_z_(update.layout.axes[2]),
        forward_(arrays.in_frame(i, j, 0)),
        work_(arrays.in_work(i, j, FrameArrays::step_before)),
        now_(update.state + update.layout.column(i, j) + update.written),
        after_(update.state + update.layout.column(i, j) + (update.layout.stride - update.written)),
        sums_(arrays.in_sums(i, j, 0)),
        apart_(arrays.sums.stride) {}

  /// The kCount levels from k. stretch_at(level) gives that along z; null stands for none.
  template <int kCount, class StretchAt = std::nullptr_t>
  STARQUAKE_INLINE void add(int k, const StretchAt& stretch_at = nullptr) const {
    using Own = Levels<kCount>;
    const Own before = Own::load(work_ + k);
    const Own now = Own::load(now_ + k);
    const Own after = Own::load(after_ + k);
    const Own forward = Own::load(forward_ + k);
    const auto sum = [&](int array) { return sums_ + array * apart_ + k; };
    Own squares = Own::load(sum(FrameArrays::kIllumination));
    Own inertia = Own::load(sum(inertia_sum));
    Own restoring = kDensity ? Own::load(sum(restoring_sum)) : Own{};
    ThreeSteps fields[kCount];
    for (int n = 0; n < kCount; ++n) fields[n] = {{before.of[n], now.of[n], after.of[n]}};
    const auto stretch = [&](int axis, const auto& at) {
      float* home = work_ + (1 + axis) * apart_ + k;
      Own kept = Own::load(home);
      for (int n = 0; n < kCount; ++n) {
        if (const Stretch own = at(k + n); own.acts()) own.apply(span_, kept.of[n], fields[n]);
      }
      kept.store(home);
    };
    if (along_x_.acts()) stretch(0, [&](int /*level*/) { return along_x_; });
    if (along_y_.acts()) stretch(1, [&](int /*level*/) { return along_y_; });
    if constexpr (!std::is_null_pointer_v<StretchAt>) {
      if (along_z_.absorbs(k)) stretch(2, stretch_at);
    }
    for (int n = 0; n < kCount; ++n) {
      const float* field = fields[n].of;
      squares.of[n] += forward.of[n] * forward.of[n];
      inertia.of[n] += forward.of[n] * ((field[2] - field[1]) - (field[1] - field[0]));
      restoring.of[n] += forward.of[n] * field[1];
    }
    squares.store(sum(FrameArrays::kIllumination));
    inertia.store(sum(inertia_sum));
    if (kDensity) restoring.store(sum(restoring_sum));
  }

 private:
  FrameSpan span_;
  Stretch along_x_;
  Stretch along_y_;
  const AxisLayout& along_z_;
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
