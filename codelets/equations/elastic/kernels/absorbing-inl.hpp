// What a solid's absorbing layers add to an update; docs/seismology/method.md gives the formulas.
// Include it after staggered-inl.hpp.
//
// The filter is a sixth difference of the velocity, taken as two third ones so that the halo stays
// 2 wide. The stress phase stores the first as memory variables, and the velocity phase applies
// the second. Each brings the root of its own material, which together make the wave's speed.

#include "codelets/equations/elastic/kernels/kernels.hpp"

// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): as in staggered-inl.hpp

namespace starquake::STARQUAKE_TARGET {

template <class V>
STARQUAKE_KERNEL V third_difference(V a, V b, V c, V d) {
  return fma(V::splat(-3), c - b, d - a);
}

/// Up to 0.2% short, which a filter does not mind. A GPU takes several times as long to round a
/// root correctly. This guesses the inverse from the bits, and takes one of Newton's steps.
template <class V>
STARQUAKE_KERNEL V root(V square) {
  const V inverse = less_half_bits(0x5F375A86U, square);
  const V guess = square * inverse;
  return guess * fma(V::splat(-0.5F), guess * inverse, V::splat(1.5F));
}

/// Where a table is 1 or 0 it changes no bit, so it does not matter how wide a vector is.
template <class Rule, class V, int kNear>
struct Absorber {
  using Here = Levels<V, kNear>;

  /// The levels [begin, end) of a layer along z, whose memory variables start at `stored_from`.
  struct Span {
    int begin;
    int end;
    int stored_from;
  };

  const Here& levels;

  [[nodiscard]] STARQUAKE_KERNEL const Layout& layout() const { return levels.update.layout; }

  /// The layers reach the domain's outermost nodes.
  [[nodiscard]] STARQUAKE_KERNEL bool meets(int axis) const {
    if (axis == 2) return meets(span(true)) || meets(span(false));
    const AxisLayout& edges = layout().axes[axis];
    const int index = levels.column.index[axis];
    return Here::kSides && (index <= edges.first || index >= edges.last);
  }
  [[nodiscard]] STARQUAKE_KERNEL Span span(bool top) const {
    const AxisLayout& z = layout().axes[2];
    if (top) return {0, Here::kTop ? z.low : 0, 0};
    return {z.high, Here::kBottom ? layout().nz : 0, z.low};
  }
  [[nodiscard]] STARQUAKE_KERNEL bool meets(const Span& layer) const {
    return layer.begin < layer.end && levels.k < layer.end && levels.k + V::kCount > layer.begin;
  }
  /// The offset of these levels of a component's memory variable.
  [[nodiscard]] STARQUAKE_KERNEL std::ptrdiff_t in_span(const Span& layer, int component) const {
    return levels.z_memory +
           (layer.stored_from + levels.k - layer.begin + component * layout().axes[2].absorbing);
  }

  /// A row of the edge table, where the derivative of a component lies.
  [[nodiscard]] STARQUAKE_KERNEL V edge(int row, int axis, int component) const {
    const bool half = Rule::forward(axis, component);
    if (axis == 2) return levels.z_table(row, half);
    return V::splat(
        levels.column.table[axis][(row + (half ? 1 : 0)) * layout().axes[axis].row_length]);
  }

  STARQUAKE_KERNEL void stretch(V (&derivatives)[3][3]) const {
    STARQUAKE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!meets(axis)) continue;
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c)
        derivatives[axis][c] = derivatives[axis][c] * edge(elastic::inverse_stretch, axis, c);
    }
  }

  /// Of values that are 0 beyond the levels [begin, end).
  template <int kShift>
  [[nodiscard]] STARQUAKE_KERNEL V shifted(const float* here, int begin, int end) const {
    return V::template load_shifted<kShift>(here).between(begin - levels.k - kShift,
                                                          end - levels.k - kShift);
  }
  [[nodiscard]] STARQUAKE_KERNEL V third_down(const float* here, bool forward, int begin,
                                              int end) const {
    const V above = shifted<-1>(here, begin, end);
    const V own = V::load(here).between(begin - levels.k, end - levels.k);
    const V below = shifted<1>(here, begin, end);
    return forward ? third_difference(above, own, below, shifted<2>(here, begin, end))
                   : third_difference(shifted<-2>(here, begin, end), above, own, below);
  }

  template <class Material>
  STARQUAKE_KERNEL void feed_filter(const Material& material) const {
    const auto weight = [&](int axis, int c) {
      return edge(elastic::filter, axis, c) * root(Rule::modulus(material, axis, c));
    };
    const auto [i, j] = levels.column.index;
    STARQUAKE_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      if (!meets(axis) || !layout().axes[axis].absorbs(axis == 0 ? i : j)) continue;
      V third[3];
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) {
        const auto tap = [&](int n) {
          return levels.template beside<Rule>(axis, n + (Rule::forward(axis, c) ? 1 : 0), c);
        };
        third[c] = weight(axis, c) * third_difference(tap(0), tap(1), tap(2), tap(3));
      }
      float* stored = layout().axes[axis].memory.in(levels.update.state) +
                      layout().memory_column(axis, i, j) + levels.along;
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) levels.store(third[c], stored + c * layout().memory_stride(axis));
    }
    if (!meets(2)) return;
    V third[3];
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      third[c] = weight(2, c) * third_down(levels.in_field(levels.column.input, c),
                                           Rule::forward(2, c), 0, layout().nz);
    }
    STARQUAKE_UNROLL
    for (int side = 0; side < 2; ++side) {
      const Span layer = span(side == 0);
      if (!meets(layer)) continue;
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) {
        third[c].store_between(layer.begin - levels.k, layer.end - levels.k,
                               levels.update.state + in_span(layer, c));
      }
    }
  }

  /// The input's memory variables of x or y, at one of the five places along that axis.
  [[nodiscard]] STARQUAKE_KERNEL Line fed(int axis, int place) const {
    const Update& update = levels.update;
    const AxisLayout& edges = layout().axes[axis];
    const int target = levels.column.index[axis] + place - kStaggeredHalo;
    const int other = levels.column.index[1 - axis];
    const Line zeros{layout().zeros.in(update.constants), 0};
    if (target >= edges.first && target <= edges.last) return zeros;
    if (target >= 0 && target < layout().size(axis)) {
      return {edges.memory.in(update.input.state) +
                  (axis == 0 ? layout().memory_column(0, target, other)
                             : layout().memory_column(1, other, target)),
              layout().memory_stride(axis)};
    }
    const float* plane = target < 0 ? update.input.halo[2 * axis][-1 - target]
                                    : update.input.halo[2 * axis + 1][target - layout().size(axis)];
    if (plane == nullptr) return zeros;
    const std::ptrdiff_t stride = layout().face_stride(2 * axis);
    return {plane + Rule::input().in_face * stride + std::ptrdiff_t{other} * layout().pitch,
            stride};
  }

  /// line_at() is fed(), which a back end may have looked up beforehand.
  template <class Material, class LineAt>
  STARQUAKE_KERNEL void filter(const Material& buoyancy, const LineAt& line_at,
                               V (&velocity)[3]) const {
    if (!meets(0) && !meets(1) && !meets(2)) return;
    V sum[3] = {V::splat(0), V::splat(0), V::splat(0)};
    STARQUAKE_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      if (!meets(axis)) continue;
      Line lines[2 * kStaggeredHalo + 1];
      STARQUAKE_UNROLL
      for (int n = 0; n <= 2 * kStaggeredHalo; ++n) lines[n] = line_at(axis, n);
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) {
        const auto tap = [&](int n) {
          const Line& line = lines[n + (Rule::forward(axis, c) ? 1 : 0)];
          return V::load(line.first + (c * line.stride + levels.along));
        };
        sum[c] = fma(edge(elastic::filter, axis, c),
                     third_difference(tap(0), tap(1), tap(2), tap(3)), sum[c]);
      }
    }
    STARQUAKE_UNROLL
    for (int side = 0; side < 2; ++side) {
      const Span layer = span(side == 0);
      if (!meets(layer)) continue;
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) {
        sum[c] = fma(edge(elastic::filter, 2, c),
                     third_down(levels.update.input.state + in_span(layer, c), Rule::forward(2, c),
                                layer.begin, layer.end),
                     sum[c]);
      }
    }
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) velocity[c] = fma(root(buoyancy.of[c]), sum[c], velocity[c]);
  }
};

}  // namespace starquake::STARQUAKE_TARGET

// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
