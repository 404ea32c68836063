// A rule as a cpu::ColumnKernel. Include it after lanes-inl.hpp and staggered-inl.hpp.

#include <algorithm>

#include "codelets/kernels/cpu.hpp"

namespace starquake::STARQUAKE_TARGET {

/// Asks for the levels' share of a column of `kArrays` arrays, into the second-level cache.
template <int kArrays>
STARQUAKE_KERNEL void prefetch(const float* column, int k) {
  STARQUAKE_UNROLL
  for (int at = 0; at < kArrays * Lanes::kCount; at += kMaxLanes) {
    __builtin_prefetch(column + kArrays * k + at, 0, 2);
  }
}

template <class Rule, bool kAbsorbing>
STARQUAKE_KERNEL void advance_column(const Update& shared, int i, int j, const cpu::Ahead& ahead) {
  const Update& update = shared;
  const Layout& layout = update.layout;
  const Column column = locate<Rule, kAbsorbing>(update, i, j);
  const float* medium = Rule::medium(update, ahead.i + 1, ahead.j);
  const int clear_from = std::max(1, layout.axes[2].low);
  const int clear_to = std::min(layout.nz - kHaloWidth, layout.axes[2].high) - Lanes::kCount;
  for (int k = 0; k < layout.nz; k += Lanes::kCount) {
    prefetch<3>(ahead.first, k);
    if (ahead.second != nullptr) prefetch<6>(ahead.second, k);
    prefetch<Rule::kMediumArrays>(medium, k);
    if (k >= clear_from && k <= clear_to) {
      advance<Rule, Lanes, false, kAbsorbing>(update, column, k);
    } else {
      advance<Rule, Lanes, true, kAbsorbing>(update, column, k);
    }
  }
}

template <class Rule>
void column_kernel(const Update& __restrict update, int i, int j, const cpu::Ahead& __restrict ahead) {
  if (update.layout.has_memory()) {
    advance_column<Rule, true>(update, i, j, ahead);
  } else {
    advance_column<Rule, false>(update, i, j, ahead);
  }
}

}  // namespace starquake::STARQUAKE_TARGET
