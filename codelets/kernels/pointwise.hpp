#pragma once

// The arithmetic of sources and receivers, for CPU and CUDA alike.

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

/// Without the sign, a float's bits order like its size, with infinity and then NaN on top.
inline constexpr std::uint32_t kMagnitudeBits = 0x7FFFFFFF;

}  // namespace starquake
