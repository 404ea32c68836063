// A staggered rule as a cpu::RectKernel. Include it after lanes-inl.hpp and absorbing-inl.hpp.

#include <algorithm>

#include "codelets/kernels/cpu/cpu.hpp"
#include "support/text/sizes.hpp"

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
  advance<Rule>(levels);
}

/// Advances `count` columns along y, from `column`. There may be several only if they are plain.
template <class Rule, int kNear>
STARQUAKE_KERNEL void advance_columns(const Update& update, const Column& column, int count,
                                      int top_end, int bottom_begin) {
  const Layout& layout = update.layout;
  std::ptrdiff_t memory = layout.z_memory_column(column.index[0], column.index[1]);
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
  const int top_end = round_up(std::max(kSurfaceLevels, z.low), Lanes::kCount);
  const int bottom_begin =
      std::min(layout.nz - kStaggeredHalo, z.high) / Lanes::kCount * Lanes::kCount;
  const Rect plain = layout.plain();
  const int plain_end = std::min(j1, plain.j1);

  for (int j = j0; j < j1; ++j) {
    const Column column = locate<Rule>(update, i, j);
    if (bottom_begin < top_end) {
      for (int k = 0; k < layout.nz; k += Lanes::kCount) {
        constexpr int kAll = near_top | near_bottom | near_sides;
        prefetch_and_advance<Rule>(
            Levels<Lanes, kAll>{update, column, k, k, layout.z_memory_column(i, j)});
      }
    } else if (plain.holds(i, j)) {
      advance_columns<Rule, 0>(update, column, plain_end - j, top_end, bottom_begin);
      j = plain_end - 1;
    } else {
      advance_columns<Rule, near_sides>(update, column, 1, top_end, bottom_begin);
    }
  }
}

/// A phase's half of the filter, after its update.
template <class Rule, int kNear, class LineAt>
STARQUAKE_KERNEL void filter_levels(const Levels<Lanes, kNear>& levels, const LineAt& line_at) {
  using Elastic = typename Rule::Elastic;
  const Absorber<Rule, Lanes, kNear> absorber{levels};
  if constexpr (Rule::kMemory == Memory::shares) {
    absorber.feed_filter(Elastic::material(levels));
  } else {
    Lanes fields[Rule::kFields];
    STARQUAKE_UNROLL
    for (int f = 0; f < Rule::kFields; ++f)
      fields[f] = Lanes::load(levels.in_field(levels.column.state, f));
    absorber.filter(Elastic::material(levels), line_at, fields);
    store_within_walls<Rule>(levels, fields);
  }
}

/// All the levels of a column in or beside a layer of x or y.
template <class Rule>
STARQUAKE_KERNEL void filter_column(const Update& update, const Column& column) {
  constexpr int kNear = near_top | near_bottom | near_sides;
  constexpr bool kReads = Rule::kMemory == Memory::reads;
  const Layout& layout = update.layout;
  const auto [i, j] = column.index;
  Levels<Lanes, kNear> levels{update, column, 0, 0, layout.z_memory_column(i, j)};
  const Absorber<Rule, Lanes, kNear> absorber{levels};
  Line lines[2][2 * kStaggeredHalo + 1];
  Line ahead[2];  // what comes from memory
  for (int axis = 0; axis < 2; ++axis) {
    ahead[axis] = {layout.zeros.in(update.constants), 0};
    if (kReads && absorber.meets(axis)) {
      for (int place = 0; place <= 2 * kStaggeredHalo; ++place)
        lines[axis][place] = absorber.fed(axis, place);
      ahead[axis] = lines[axis][std::size_t{2} * kStaggeredHalo];
    } else if (!kReads && layout.axes[axis].absorbs(column.index[axis])) {
      ahead[axis] = {layout.axes[axis].memory.in(update.state) + layout.memory_column(axis, i, j),
                     layout.memory_stride(axis)};
    }
  }
  for (; levels.k < layout.nz; levels.along = levels.k += Lanes::kCount) {
    STARQUAKE_UNROLL
    for (int n = 0; n < 2 * kMemoryFields; ++n)
      prefetch_beyond(ahead[n % 2].first + n / 2 * ahead[n % 2].stride + levels.k);
    filter_levels<Rule>(levels, [&](int axis, int place) { return lines[axis][place]; });
  }
}

/// The layers along z of `count` columns from `column`, which meet no other.
template <class Rule>
STARQUAKE_KERNEL void filter_ends(const Update& update, const Column& column, int count) {
  const Layout& layout = update.layout;
  const AxisLayout& z = layout.axes[2];
  const int bottom = z.high < layout.nz ? z.high / Lanes::kCount * Lanes::kCount : layout.nz;
  const float* fed = Rule::kMemory == Memory::reads ? update.input.state : update.state;
  std::ptrdiff_t memory = layout.z_memory_column(column.index[0], column.index[1]);
  for (std::ptrdiff_t top = 0; count > 0; --count, top += layout.pitch) {
    for (int n = 0; n < kMemoryFields * z.absorbing; n += 16) prefetch_beyond(fed + memory + n);
    for (int k = 0; k < layout.nz; k += Lanes::kCount) {
      if (k >= z.low) k = std::max(k, bottom);
      if (k >= layout.nz) break;
      filter_levels<Rule>(Levels<Lanes, near_top | near_bottom>{update, column, k, top + k, memory},
                          [](int, int) { return Line{}; });
    }
    memory += std::ptrdiff_t{kMemoryFields} * z.absorbing;
  }
}

template <class Rule>
[[gnu::noinline]] void filter_row(const Update& shared, int i, int j0, int j1) {
  const Update update = shared;  // a copy, which no store can be suspected of changing
  const AxisLayout& x = update.layout.axes[0];
  const AxisLayout& y = update.layout.axes[1];
  for (int j = j0; j < j1; ++j) {
    const Column column = locate<Rule>(update, i, j);
    if (i <= x.first || i >= x.last || j <= y.first || j >= y.last) {
      filter_column<Rule>(update, column);
    } else {
      const int end = std::min(j1, y.last);
      filter_ends<Rule>(update, column, end - j);
      j = end - 1;
    }
  }
}

template <class Rule>
void row_kernel(const Update& shared, const Rect& columns) {
  const Update update = shared;  // as above
  for (int i = columns.i0; i < columns.i1; ++i) {
    advance_row<Rule>(update, i, columns.j0, columns.j1);
    if (update.layout.axes[2].absorbing > 0) filter_row<Rule>(shared, i, columns.j0, columns.j1);
  }
}

}  // namespace starquake::STARQUAKE_TARGET
