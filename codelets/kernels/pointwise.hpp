#pragma once

// The arithmetic of sources, receivers and measures, for CPU and CUDA alike.

#include <cmath>

#include "codelets/kernels/layout.hpp"

namespace starquake {

STARQUAKE_INLINE void inject(const Update& update, const SourceTarget& target) {
  if (update.step < target.first_step || update.step >= target.end_step) return;
  const SourceLayout& sources = update.layout.sources;
  const float* amplitudes = sources.amplitudes.in(update.constants);
  float value = update.state[update.written + target.at];
  for (std::int64_t n = target.first_term; n < target.end_term; ++n) {
    const SourceTerm& term = sources.terms.in(update.constants)[n];
    const SourceSeries& series = sources.series.in(update.constants)[term.series];
    const int age = update.step - series.first_step;
    if (age < 0 || age >= series.steps) continue;
    value = fmaf(term.weight, amplitudes[series.first_amplitude + age], value);
  }
  update.state[update.written + target.at] = value;
}

/// The share of a probe's column (a, b). A reading adds these up from 0, with b running fastest.
STARQUAKE_INLINE float probe_column(const Update& update, const Probe& probe, int a, int b) {
  const float* column = update.state + update.written + probe.at + update.layout.column(a, b);
  float sum = 0;
  for (int c = 0; c < probe.count[2]; ++c) sum = fmaf(probe.weights[2][c], column[c], sum);
  return probe.weights[0][a] * probe.weights[1][b] * sum;
}

/// What a point of the recorded phase stands for along an axis, in cells. A solid's absorbing
/// layers are stretched, and the energy in them would otherwise seem to vanish and come back.
STARQUAKE_INLINE float cell_length(const Update& update, int field, int axis, int index) {
  if (update.layout.memory != Memory::reads) return 1;
  const AxisLayout& edges = update.layout.axes[axis];
  const std::ptrdiff_t row = AxisLayout::a + (field == axis ? 1 : 0);
  return 1 / edges.table.in(update.constants)[row * edges.row_length + index];
}

/// Without the sign, a float's bits order like its size, with infinity and then NaN on top.
inline constexpr std::uint32_t kMagnitudeBits = 0x7FFFFFFF;

}  // namespace starquake
