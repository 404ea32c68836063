// A staggered rule as a cpu::RectKernel. Include it after lanes-inl.hpp and staggered-inl.hpp.

#include <algorithm>

#include "codelets/kernels/cpu.hpp"
#include "support/sizes.hpp"

namespace starquake::STARQUAKE_TARGET {

/// The hardware's prefetcher cannot follow a dozen streams from memory, so ask for each this many
/// floats ahead. They go to L2: the stencil's own columns already fill L1.
inline constexpr int kPrefetchDistance = 192;

STARQUAKE_KERNEL void prefetch_beyond(const float* here) {
  __builtin_prefetch(here + kPrefetchDistance, /*write=*/0, /*locality=*/2);
}

/// Prefetches each array at the stencil's leading edge; the rest has been in cache before.
template <class Rule, int kNear>
STARQUAKE_KERNEL void prefetch_and_advance(const Levels<Lanes, kNear>& levels) {
  constexpr FieldSet kInput = Rule::input();
  const Layout& layout = levels.update.layout;
  const Column& column = levels.column;
  STARQUAKE_UNROLL
  for (int f = 0; f < Rule::kFields; ++f) prefetch_beyond(levels.in_field(column.state, f));
  STARQUAKE_UNROLL
  for (int f = 0; f < Rule::kInnerFields; ++f) prefetch_beyond(levels.in_field(column.inner, f));
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) {
    const Line& furthest = column.line[0][kStaggeredHalo + (Rule::forward(0, c) ? 2 : 1)];
    prefetch_beyond(levels.in_field(furthest.first, Rule::input_field(0, c)));
  }
  STARQUAKE_UNROLL
  for (int f = kInput.in_face; f < kInput.count; ++f) {
    prefetch_beyond(
        levels.in_field(column.input + std::ptrdiff_t{kStaggeredHalo} * layout.pitch, f));
  }
  STARQUAKE_UNROLL
  for (int array = 0; array < Rule::kMediumArrays; ++array) {
    const int averaged = Rule::is_averaged(array) ? 1 : 0;
    prefetch_beyond(levels.in_array(array, averaged, averaged));
  }
  if constexpr (Levels<Lanes, kNear>::kSides) {
    STARQUAKE_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      if (column.memory[axis] == nullptr) continue;
      STARQUAKE_UNROLL
      for (int c = 0; c < kMemoryFields; ++c) {
        prefetch_beyond(column.memory[axis] + c * layout.memory_stride(axis) + levels.along);
      }
    }
  }
  advance<Rule>(levels);
}

/// Advances `count` columns along y, from `column`. There may be several only if they are plain.
template <class Rule, int kNear>
STARQUAKE_KERNEL void advance_columns(const Update& update, const Column& column, int count,
                                      int top_end, int bottom_begin) {
  const Layout& layout = update.layout;
  float* memory = column.memory[2];
  for (std::ptrdiff_t top = 0; count > 0; --count, top += layout.pitch) {
    int k = 0;
    for (; k < top_end; k += Lanes::kCount) {
      prefetch_and_advance<Rule>(
          Levels<Lanes, kNear | near_top>{update, column, k, top + k, memory});
    }
    for (; k < bottom_begin; k += Lanes::kCount) {
      prefetch_and_advance<Rule>(Levels<Lanes, kNear>{update, column, k, top + k, memory});
    }
    for (; k < layout.nz; k += Lanes::kCount) {
      prefetch_and_advance<Rule>(
          Levels<Lanes, kNear | near_bottom>{update, column, k, top + k, memory});
    }
    memory += std::ptrdiff_t{kMemoryFields} * layout.axes[2].absorbing;
  }
}

template <class Rule>
STARQUAKE_KERNEL void advance_row(const Update& update, int i, int j0, int j1) {
  const Layout& layout = update.layout;
  const AxisLayout& z = layout.axes[2];
  const int top_end = round_up(std::max(1, z.low), Lanes::kCount);
  const int bottom_begin =
      std::min(layout.nz - kStaggeredHalo, z.high) / Lanes::kCount * Lanes::kCount;
  const Rect plain = layout.plain();
  const int plain_end = std::min(j1, plain.j1);

  for (int j = j0; j < j1; ++j) {
    const Column column = locate<Rule>(update, i, j);
    if (bottom_begin < top_end) {
      for (int k = 0; k < layout.nz; k += Lanes::kCount) {
        constexpr int kAll = near_top | near_bottom | near_sides;
        prefetch_and_advance<Rule>(Levels<Lanes, kAll>{update, column, k, k, column.memory[2]});
      }
    } else if (plain.holds(i, j)) {
      advance_columns<Rule, 0>(update, column, plain_end - j, top_end, bottom_begin);
      j = plain_end - 1;
    } else {
      advance_columns<Rule, near_sides>(update, column, 1, top_end, bottom_begin);
    }
  }
}

template <class Rule>
void row_kernel(const Update& shared, const Rect& columns) {
  const Update update = shared;  // a copy, which no store can be suspected of changing
  for (int i = columns.i0; i < columns.i1; ++i)
    advance_row<Rule>(update, i, columns.j0, columns.j1);
}

}  // namespace starquake::STARQUAKE_TARGET
