// A rule as a cpu::RowKernel. Include it after lanes-inl.hpp and staggered-inl.hpp.

#include <algorithm>

#include "codelets/kernels/cpu.hpp"
#include "support/sizes.hpp"

namespace starquake::STARQUAKE_TARGET {

/// Brings a span of about kArrays arrays per column into the L2 cache, a share with each vector.
/// The hardware does not do it, since a column's fields are several streams within one page.
template <int kArrays>
class Prefetcher {
 public:
  STARQUAKE_KERNEL Prefetcher(const cpu::Span& span, Index vectors)
      : next_(span.begin), step_(std::min<Index>(span.floats / vectors, kFloats)) {}

  STARQUAKE_KERNEL void step() {
    STARQUAKE_UNROLL
    for (int at = 0; at < kFloats; at += kLine) __builtin_prefetch(next_ + at, 0, 2);
    next_ += step_;
  }

 private:
  static constexpr int kLine = 16;
  /// With a third more, for the columns beside the row.
  static constexpr int kFloats = round_up((kArrays + kArrays / 3) * Lanes::kCount, kLine);

  const float* next_;
  Index step_;
};

template <class Rule>
struct RowSweep {
  const Update& update;
  Prefetcher<Rule::kFields> state;
  Prefetcher<Rule::input().count> input;
  Prefetcher<Rule::kMediumArrays> medium;
  bool prefetches_input;

  /// Advances the vectors that start in [begin, end).
  template <int kNear>
  STARQUAKE_KERNEL void advance_levels(const Column& column, Index begin, Index end) {
    for (Index k = begin; k < end; k += Lanes::kCount) {
      state.step();
      medium.step();
      if (prefetches_input) input.step();
      advance<Rule, Lanes, kNear | with_memory>(update, column, k);
    }
  }

  template <int kNear>
  STARQUAKE_KERNEL void advance_column(const Column& column, Index top_end, Index bottom_begin) {
    advance_levels<kNear | near_top>(column, 0, top_end);
    advance_levels<kNear>(column, top_end, bottom_begin);
    advance_levels<kNear | near_bottom>(column, bottom_begin, column.nz);
  }
};

template <class Rule>
void row_kernel(const Update& shared, const cpu::Row& row, const cpu::Ahead& ahead) {
  const Update update = shared;  // a copy, which no store can be suspected of changing
  const Layout& layout = update.layout;
  const auto [i, j0, j1] = row;
  const Index vectors = Index{j1 - j0} * divide_up(layout.nz, Lanes::kCount);
  RowSweep<Rule> sweep{update,
                       {ahead.state, vectors},
                       {ahead.input, vectors},
                       {ahead.medium, vectors},
                       ahead.input.floats > 0};

  const int top_end = round_up(std::max(1, layout.axes[2].low), Lanes::kCount);
  const int bottom_begin =
      std::min(layout.nz - kHaloWidth, layout.axes[2].high) / Lanes::kCount * Lanes::kCount;
  for (int j = j0; j < j1; ++j) {
    const Column column = locate<Rule, true>(update, i, j);
    const bool plain = column.memory[0] == nullptr && column.memory[1] == nullptr &&
                       column.keep[0][0] * column.keep[1][1] == 1;
    if (bottom_begin < top_end) {
      sweep.template advance_levels<near_top | near_bottom | near_sides>(column, 0, column.nz);
    } else if (plain) {
      sweep.template advance_column<0>(column, top_end, bottom_begin);
    } else {
      sweep.template advance_column<near_sides>(column, top_end, bottom_begin);
    }
  }
}

}  // namespace starquake::STARQUAKE_TARGET
