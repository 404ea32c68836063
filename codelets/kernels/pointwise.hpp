#pragma once

// The arithmetic of sources, receivers and measures, for CPU and CUDA alike.

#include <cmath>

#include "codelets/kernels/layout.hpp"

namespace starquake {

/// That of a staggered velocity, from the first arrays of its medium. A fluid's is its Courant
/// number squared.
STARQUAKE_INLINE float buoyancy_at(const Update& update, int field, int i, int j, int k) {
  const MediumLayout& medium = update.layout.medium;
  const float* here = update.medium + medium.at(i, j, 0) + k;
  if (medium.inertia == Inertia::inverse) return here[field * medium.stride];
  const bool has_next = field < 2 || k + 1 < update.layout.nz;
  return 1 / (*here + here[!has_next    ? 0
                           : field == 0 ? medium.plane
                           : field == 1 ? medium.row
                                        : 1]);
}

/// A target's terms in the update's step, added to a sum.
STARQUAKE_INLINE float add_terms(const Update& update, const SourceTarget& target, float sum) {
  const SourceLayout& sources = update.layout.sources;
  const float* amplitudes = sources.amplitudes.in(update.constants);
  for (std::int64_t n = target.first_term; n < target.end_term; ++n) {
    const SourceTerm& term = sources.terms.in(update.constants)[n];
    const SourceSeries& series = sources.series.in(update.constants)[term.series];
    const int age = update.step - series.first_step;
    if (age < 0 || age >= series.steps) continue;
    sum = fmaf(term.weight, amplitudes[series.first_amplitude + age], sum);
  }
  return sum;
}

STARQUAKE_INLINE void inject(const Update& update, const SourceTarget& target) {
  if (update.step < target.first_step || update.step >= target.end_step) return;
  float* at = update.state + update.written + update.layout.column(target.i, target.j) +
              target.field * update.layout.stride + target.k;
  // Each rounding of a solid's field radiates noise, so forces take only one.
  const bool is_force = update.layout.sources.are_forces;
  const float sum = add_terms(update, target, is_force ? 0 : *at);
  *at = is_force ? fmaf(sum, buoyancy_at(update, target.field, target.i, target.j, target.k), *at)
                 : sum;
}

/// The share of a probe's column (a, b). A reading adds these up from 0, with b running fastest.
STARQUAKE_INLINE float probe_column(const Update& update, const Probe& probe, int a, int b) {
  const float* column = update.state + update.recorded + probe.at + update.layout.column(a, b);
  float sum = 0;
  for (int c = 0; c < probe.count[2]; ++c) sum = fmaf(probe.weights[2][c], column[c], sum);
  return probe.weights[0][a] * probe.weights[1][b] * sum;
}

/// What a point of the recorded phase stands for along an axis, in cells. A solid's absorbing
/// layers are stretched, and the energy in them would otherwise seem to vanish and come back.
STARQUAKE_INLINE float cell_length(const Update& update, int field, int axis, int index) {
  if (!update.layout.is_staggered) return 1;
  const AxisLayout& edges = update.layout.axes[axis];
  const std::ptrdiff_t row = AxisLayout::a + (field == axis ? 1 : 0);
  const float inverse = edges.table.in(update.constants)[row * edges.row_length + index];
  return inverse > 0 ? 1 / inverse : 0;
}

/// The fields that are measured: a velocity's newest copy, the water's pressure, which follows
/// that, or all of a scalar's. The first is also the array of the medium that has their inertia.
STARQUAKE_INLINE int first_measured(const Update& update) { return update.layout.is_water ? 3 : 0; }
STARQUAKE_INLINE int end_measured(const Update& update) {
  return update.layout.is_staggered ? update.layout.fields.components()
                                    : update.layout.fields.count;
}
STARQUAKE_INLINE const float* measured_column(const Update& update, int field, int i, int j) {
  const Layout& layout = update.layout;
  return update.state + (layout.is_staggered ? update.written : 0) + layout.column(i, j) +
         field * layout.stride;
}

/// Without the sign, a float's bits order like its size, with infinity and then NaN on top.
inline constexpr std::uint32_t kMagnitudeBits = 0x7FFFFFFF;

}  // namespace starquake
