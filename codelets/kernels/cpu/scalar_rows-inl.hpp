// A scalar rule as a cpu::RectKernel. Include it after lanes-inl.hpp and scalar-inl.hpp.

#include <algorithm>

#include "codelets/kernels/cpu/cpu.hpp"
#include "support/text/sizes.hpp"

namespace starquake::STARQUAKE_TARGET {

/// The same levels of adjacent planes. They share most of their neighbours along x, which are the
/// ones that miss the first cache.
template <int kPlanes>
struct Stack {
  Lanes of[kPlanes];

  static STARQUAKE_KERNEL Stack splat(float value) {
    Stack all;
    STARQUAKE_UNROLL
    for (Lanes& each : all.of) each = Lanes::splat(value);
    return all;
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define STARQUAKE_STACKED(op)                                                       \
  template <int kPlanes>                                                            \
  STARQUAKE_KERNEL Stack<kPlanes> operator op(Stack<kPlanes> a, Stack<kPlanes> b) { \
    STARQUAKE_UNROLL                                                                \
    for (int n = 0; n < kPlanes; ++n) a.of[n] = a.of[n] op b.of[n];                 \
    return a;                                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)
STARQUAKE_STACKED(+)
STARQUAKE_STACKED(-)
STARQUAKE_STACKED(*)
#undef STARQUAKE_STACKED

template <int kPlanes>
STARQUAKE_KERNEL Stack<kPlanes> fma(Stack<kPlanes> a, Stack<kPlanes> b, Stack<kPlanes> c) {
  STARQUAKE_UNROLL
  for (int n = 0; n < kPlanes; ++n) c.of[n] = fma(a.of[n], b.of[n], c.of[n]);
  return c;
}

/// `shift` must be known when this is compiled.
template <int kMost>
STARQUAKE_KERNEL Lanes load_down(const float* from, int shift) {
  if constexpr (kMost > 0) {
    if (shift == kMost) return Lanes::load_among<kMost>(from);
    if (shift == -kMost) return Lanes::load_among<-kMost>(from);
    return load_down<kMost - 1>(from, shift);
  } else {
    return Lanes::load(from);
  }
}

/// Some levels at the top or the bottom of a column, with what lies beyond it.
struct alignas(64) ColumnEnd {
  static constexpr int kMargin = std::max(8, Lanes::kCount);
  float values[2 * kMargin + 4 * kMaxLanes];

  /// Takes the levels [begin, end), and returns where the first of them is.
  template <int kReach>
  STARQUAKE_KERNEL const float* fill(const Layout& layout, const float* column, int begin,
                                     int end) {
    float* first = values + kMargin;
    for (int k = begin - kMargin; k < std::min(end, layout.nz) + kMargin; k += Lanes::kCount) {
      Lanes::load(column + k).store(first + (k - begin));
    }
    const Mirrors& mirrors = layout.axes[2].mirrors;
    STARQUAKE_UNROLL
    for (int out = 0; out < kReach; out += Lanes::kCount) {
      if (begin == 0) {
        (Lanes::splat(mirrors.at_first ? -1 : 0) * Lanes::load(column + out + 1).reversed())
            .store(first - out - Lanes::kCount);
      }
      if (end + kReach > layout.nz) {
        (Lanes::splat(mirrors.at_last ? -1 : 0) *
         Lanes::load(column + (layout.nz - 1 - out - Lanes::kCount)).reversed())
            .store(first + (layout.nz - begin + out));
      }
    }
    return first;
  }
};

/// Columns that lie side by side in kPlanes planes, from one j on. With kSides they may meet a
/// mirror, a y face or an absorbing layer in x or y.
template <class Rule, int kPlanes, bool kSides>
class ScalarColumns {
 public:
  STARQUAKE_KERNEL ScalarColumns(const Update& update, int i, int j)
      : update_(update),
        plane_(update.layout.column(1, 0)),
        medium_plane_(update.layout.medium.plane),
        out_(update.state + update.written + update.layout.column(i, j)) {
    const Layout& layout = update.layout;
    for (int axis = 0; axis < 2; ++axis) {
      const int index = axis == 0 ? i : j;
      const int further_planes = axis == 0 ? kPlanes - 1 : 0;
      for (int n = 0; n <= 2 * kReach + further_planes; ++n) {
        const ScalarLine line = scalar_line(update, axis, index + n - kReach);
        // Zeros are any column times 0.
        lines_[axis][n] = line.first == nullptr ? update.input.state + layout.column(i, j)
                                                : line.first + (axis == 0 ? j : i) * line.step;
        signs_[axis][n] = line.sign;
      }
      const AxisLayout& edges = layout.axes[axis];
      edges_[axis] = edges.table.in(update.constants) + index;
      memory_[axis] = kSides && edges.absorbs(index)
                          ? edges.memory.in(update.state) + layout.memory_column(axis, i, j)
                          : nullptr;
    }
    for (int n = 0; n < Rule::kMedia; ++n) medium_[n] = update.medium + layout.medium.at(i, j, n);
    memory_[2] = layout.axes[2].memory.in(update.state) +
                 (std::ptrdiff_t{i} * layout.ny + j) * kMemoryFields * layout.axes[2].absorbing;
  }

  /// Advances that many along y. There may be several only if they are plain in y.
  void advance(int count) {
    const Layout& layout = update_.layout;
    const AxisLayout& z = layout.axes[2];
    const int pitch = layout.pitch;
    const int top_end = round_up(kReach, Lanes::kCount);
    const int bottom = std::max(top_end, (layout.nz - kReach) / Lanes::kCount * Lanes::kCount);
    const int plain_begin = std::max(top_end, round_up(z.low, Lanes::kCount));
    const int plain_end =
        std::max(plain_begin, std::min(bottom, z.high / Lanes::kCount * Lanes::kCount));
    const int upper_end = std::min(plain_begin, layout.nz);

    for (std::ptrdiff_t top = 0; count > 0; --count, top += pitch) {
      // The ends are copied first and advanced last, by when those stores have landed.
      ColumnEnd ends[2][kPlanes];
      const float* from[2][kPlanes];
      for (int n = 0; n < kPlanes; ++n) {
        const float* column = lines_[0][kReach + n] + top;
        from[0][n] = ends[0][n].template fill<kReach>(layout, column, 0, top_end);
        if (bottom < layout.nz)
          from[1][n] = ends[1][n].template fill<kReach>(layout, column, bottom, layout.nz);
      }
      for (int k = plain_begin; k < plain_end; k += Lanes::kCount) {
        Point<false, false> point{*this, k, top + k};
        STARQUAKE_UNROLL
        for (int n = 0; n < kPlanes; ++n) point.down[n] = lines_[0][kReach + n] + point.along;
        point.advance();
      }
      for (int k = 0; k < layout.nz; k += Lanes::kCount) {
        if (k >= upper_end && k < plain_end) k = plain_end;
        const float* down[kPlanes];
        for (int n = 0; n < kPlanes; ++n) {
          down[n] = k < top_end   ? from[0][n] + k
                    : k >= bottom ? from[1][n] + (k - bottom)
                                  : lines_[0][kReach + n] + (top + k);
        }
        if constexpr (Rule::kIsWave) {
          if ((k < z.low || k + Lanes::kCount > z.high) && z.absorbing > 0) {
            advance_end<true>(k, top, down);
            continue;
          }
        }
        advance_end<false>(k, top, down);
      }
      memory_[2] += std::ptrdiff_t{kMemoryFields} * z.absorbing;
    }
  }

 private:
  static constexpr int kReach = Rule::kReach;
  /// Floats ahead at which the streams from memory are asked for.
  static constexpr int kAhead = 256;

  /// The levels from k, for scalar-inl.hpp. kEnd: they may reach below the grid. kDown: they absorb
  /// along z.
  template <bool kEnd, bool kDown>
  struct Point {
    using Vector = Stack<kPlanes>;
    static constexpr bool kAbsorbs = Rule::kIsWave && (kSides || kDown);

    const ScalarColumns& columns;
    int k;
    std::ptrdiff_t along;
    const float* down[kPlanes];

    [[nodiscard]] STARQUAKE_KERNEL const Layout& layout() const { return columns.update_.layout; }

    [[nodiscard]] static STARQUAKE_KERNEL Vector load(const float* first, std::ptrdiff_t stride) {
      Vector all;
      STARQUAKE_UNROLL
      for (int n = 0; n < kPlanes; ++n) all.of[n] = Lanes::load(first + n * stride);
      return all;
    }
    STARQUAKE_KERNEL void store(Lanes value, float* to) const {
      if (kEnd && layout().nz - k < Lanes::kCount) {
        value.store_between(0, layout().nz - k, to);
      } else {
        value.store(to);
      }
    }

    STARQUAKE_KERNEL void look_down() const {}
    [[nodiscard]] STARQUAKE_KERNEL Vector tap(int axis, int distance) const {
      Vector all;
      STARQUAKE_UNROLL
      for (int n = 0; n < kPlanes; ++n) {
        const int line = kReach + distance + (axis == 0 ? n : 0);
        if (axis == 2) {
          all.of[n] = load_down<kReach>(down[n], distance);
          continue;
        }
        all.of[n] = Lanes::load(columns.lines_[axis][line] +
                                (axis == 0 ? along : along + n * columns.plane_));
        if (kSides && distance != 0)
          all.of[n] = all.of[n] * Lanes::splat(columns.signs_[axis][line]);
      }
      return all;
    }
    [[nodiscard]] STARQUAKE_KERNEL Vector older() const {
      return load(columns.out_ + along, columns.plane_);
    }
    [[nodiscard]] STARQUAKE_KERNEL Vector medium(int array) const {
      if (Rule::kGridded) return load(columns.medium_[array] + along, columns.medium_plane_);
      return load(columns.medium_[array] + k, 0);
    }

    [[nodiscard]] STARQUAKE_KERNEL bool absorbs(int axis) const {
      return axis == 2 ? kDown : kSides && columns.memory_[axis] != nullptr;
    }
    [[nodiscard]] STARQUAKE_KERNEL Vector edge(int axis, int row) const {
      const AxisLayout& edges = layout().axes[axis];
      const std::ptrdiff_t first = std::ptrdiff_t{row} * edges.row_length;
      if (axis < 2) return Vector::splat(columns.edges_[axis][first]);
      return load(edges.table.in(columns.update_.constants) + first + k, 0);
    }
    /// Along z, where it would be if these levels lay in the upper layer.
    [[nodiscard]] STARQUAKE_KERNEL float* memory(int axis, int plane, int field) const {
      if (axis < 2) return columns.memory_[axis] + field * layout().memory_stride(axis) + along;
      const std::ptrdiff_t line = std::ptrdiff_t{plane} * layout().ny * kMemoryFields + field;
      return columns.memory_[2] + line * layout().axes[2].absorbing + k;
    }
    [[nodiscard]] STARQUAKE_KERNEL Vector recall(int axis, int field) const {
      if (axis < 2) return load(memory(axis, 0, field), 0);
      const AxisLayout& z = layout().axes[2];
      Vector all = Vector::splat(0);
      STARQUAKE_UNROLL
      for (int n = 0; n < kPlanes; ++n) {
        const float* upper = memory(2, n, field);
        if (k + Lanes::kCount > z.high)
          all.of[n] = Lanes::load(upper + (z.low - z.high)).between(z.high - k, layout().nz - k);
        if (k < z.low) all.of[n] = first_lanes(z.low - k, Lanes::load(upper), all.of[n]);
      }
      return all;
    }
    STARQUAKE_KERNEL void remember(int axis, const Vector (&values)[kMemoryFields]) const {
      const AxisLayout& z = layout().axes[2];
      STARQUAKE_UNROLL
      for (int n = 0; n < kPlanes * kMemoryFields; ++n) {
        const Lanes value = values[n % kMemoryFields].of[n / kMemoryFields];
        float* to = memory(axis, n / kMemoryFields, n % kMemoryFields);
        if (axis < 2) {
          store(value, to);
          continue;
        }
        if (k < z.low) value.store_between(0, std::min(z.low, layout().nz) - k, to);
        if (k + Lanes::kCount > z.high)
          value.store_between(z.high - k, layout().nz - k, to + (z.low - z.high));
      }
    }

    STARQUAKE_KERNEL void advance() const {
      STARQUAKE_UNROLL
      for (int n = 0; n < kPlanes; ++n) {
        __builtin_prefetch(columns.lines_[0][2 * kReach + n] + along + kAhead);
        __builtin_prefetch(columns.out_ + (along + n * columns.plane_) + kAhead);
        STARQUAKE_UNROLL
        for (int array = 0; array < (Rule::kGridded ? Rule::kMedia : 0); ++array)
          __builtin_prefetch(columns.medium_[array] + (along + n * columns.medium_plane_) + kAhead);
      }
      const Vector next = advanced<Rule>(*this);
      STARQUAKE_UNROLL
      for (int n = 0; n < kPlanes; ++n)
        store(next.of[n], columns.out_ + (along + n * columns.plane_));
    }
  };

  template <bool kDown>
  STARQUAKE_KERNEL void advance_end(int k, std::ptrdiff_t top,
                                    const float* (&down)[kPlanes]) const {
    Point<true, kDown> point{*this, k, top + k};
    std::copy_n(down, kPlanes, point.down);
    point.advance();
  }

  static_assert(kPlanes == 1 || !kSides);
  const Update& update_;
  std::ptrdiff_t plane_;
  std::ptrdiff_t medium_plane_;
  float* out_;
  const float* lines_[2][2 * kReach + kPlanes];  // the newer field along x and y, from -kReach on
  float signs_[2][2 * kReach + kPlanes];
  const float* medium_[std::max(1, Rule::kMedia)];
  const float* edges_[2];  // this column's entries in the edge tables
  float* memory_[3];
};

template <class Rule>
void advance_singly(const Update& update, const Rect& columns) {
  for (int j = columns.j0; j < columns.j1; ++j) {
    for (int i = columns.i0; i < columns.i1; ++i)
      ScalarColumns<Rule, 1, true>(update, i, j).advance(1);
  }
}

template <class Rule>
void scalar_kernel(const Update& update, const Rect& columns, cpu::Sweep& /*sweep*/) {
  const Rect plain = update.layout.plain();
  const int begin = std::clamp(plain.j0, columns.j0, columns.j1);
  const int end = std::clamp(plain.j1, begin, columns.j1);
  for (int i = columns.i0; i < columns.i1;) {
    const int plain_planes = i < plain.i0 ? 0 : std::min(plain.i1, columns.i1) - i;
    const int planes = plain_planes >= cpu::kScalarPlanes ? cpu::kScalarPlanes : 1;
    advance_singly<Rule>(update, {i, i + planes, columns.j0, begin});
    if (begin < end && planes > 1) {
      ScalarColumns<Rule, cpu::kScalarPlanes, false>(update, i, begin).advance(end - begin);
    } else if (begin < end) {
      ScalarColumns<Rule, 1, true>(update, i, begin).advance(end - begin);
    }
    advance_singly<Rule>(update, {i, i + planes, end, columns.j1});
    i += planes;
  }
}

}  // namespace starquake::STARQUAKE_TARGET
