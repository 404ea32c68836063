// One first-order update on the staggered grid, as a template over the vector type V, so that
// every instruction set and CUDA round alike: each product that is added goes through fma().
//
// There is no include guard. A back end includes this once per target, after it has defined
// STARQUAKE_TARGET (a namespace), STARQUAKE_KERNEL (function attributes) and STARQUAKE_UNROLL.
//
// V holds V::kCount consecutive levels of a column, at least 4; lanes-inl.hpp lists its operations.
// A Rule says what is differentiated and what is done with it; see elastic-inl.hpp.

#include "codelets/kernels/layout.hpp"

namespace starquake::STARQUAKE_TARGET {

/// Everything about an update that is the same along one column. It repeats the sizes, which the
/// compiler would otherwise read again after every store.
struct Column {
  Index pitch;
  int nz;
  float* state;
  const float* input;
  const float* line[2][2 * kHaloWidth + 1];  // the input's face fields from -2 to +2 along x and y
  const float* table[2];                     // this column's entry in the x and y edge tables
  float* memory[3];                          // null where the axis does not absorb
  float keep[2][2];                          // by staggering in x and y
  const float* medium[2][2];                 // this column's and the next along x and y
};

template <class Rule>
STARQUAKE_KERNEL const float* neighbour(const Update& update, const Column& column, int axis,
                                        int index, int along, int distance) {
  constexpr FieldSet kInput = Rule::input();
  const Layout& layout = update.layout;
  const int target = index + distance;
  if (distance < 0 ? target >= 0 : target < layout.size(axis)) {
    const std::ptrdiff_t columns = axis == 0 ? layout.index(distance, 0) : distance;
    return column.input + (columns * kInput.count + kInput.first_in_face(axis)) * layout.pitch;
  }
  const float* plane = distance < 0 ? update.halo[2 * axis][-1 - target]
                                    : update.halo[2 * axis + 1][target - layout.size(axis)];
  return plane != nullptr ? plane + std::ptrdiff_t{along} * (kInput.in_face * layout.pitch)
                          : layout.zeros.in(update.constants);
}

template <class Rule, bool kAbsorbing>
STARQUAKE_KERNEL Column locate(const Update& update, int i, int j) {
  const Layout& layout = update.layout;
  Column column{};
  column.state = update.state + layout.column(i, j);
  column.input = update.input + layout.index(i, j) * (Rule::input().count * layout.pitch);
  column.pitch = layout.pitch;
  column.nz = layout.nz;
  float keep[2][2];
  STARQUAKE_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const int index = axis == 0 ? i : j;
    const int along = axis == 0 ? j : i;
    STARQUAKE_UNROLL
    for (int distance = -kHaloWidth; distance <= kHaloWidth; ++distance) {
      column.line[axis][kHaloWidth + distance] =
          distance == 0 ? column.input + Rule::input().first_in_face(axis) * layout.pitch
                        : neighbour<Rule>(update, column, axis, index, along, distance);
    }
    const AxisLayout& edges = layout.axes[axis];
    column.table[axis] = edges.table.in(update.constants) + index;
    keep[axis][0] = column.table[axis][AxisLayout::keep * edges.row_length];
    keep[axis][1] = column.table[axis][(AxisLayout::keep + 1) * edges.row_length];
    if (kAbsorbing && edges.absorbs(index)) {
      const std::ptrdiff_t slot = axis == 0
                                      ? layout.index(edges.compact(i), j)
                                      : std::ptrdiff_t{i} * edges.absorbing + edges.compact(j);
      column.memory[axis] = edges.memory.in(update.state) + slot * (kMemoryFields * layout.pitch);
    }
  }
  STARQUAKE_UNROLL
  for (int n = 0; n < 4; ++n) {
    column.keep[n / 2][n % 2] = keep[0][n / 2] * keep[1][n % 2];
    column.medium[n / 2][n % 2] = layout.medium.in(update.constants) +
 medium_column(layout, Rule::kMediumArrays, i + n / 2, j + n % 2);
  }
  if (kAbsorbing) {
    column.memory[2] = layout.axes[2].memory.in(update.state) +
                       layout.index(i, j) * (kMemoryFields * layout.axes[2].absorbing);
  }
  return column;
}

/// The fourth-order difference without its factor 9/8, which the material carries.
template <class V>
STARQUAKE_KERNEL V difference(V a, V b, V c, V d) {
  return fma(V::splat(-1.0F / 27), d - a, c - b);
}

/// What may be near the levels that an update takes. It pays only for those.
enum Near : std::uint8_t {
  near_top = 1,     // level 0, or an absorbing layer above the domain
  near_bottom = 2,  // the last levels, or an absorbing layer below the domain
  near_sides = 4,   // a wall or an absorbing layer in x or y
  with_memory = 8,  // without this, there is no absorbing layer
};

/// The levels from k of a column.
template <class V, int kNear>
struct Levels {
  static constexpr bool kTop = (kNear & near_top) != 0;
  static constexpr bool kBottom = (kNear & near_bottom) != 0;

  const Update& update;
  const Column& column;
  Index k;

  /// Lanes from here on lie below the grid.
  [[nodiscard]] STARQUAKE_KERNEL int valid() const { return column.nz - static_cast<int>(k); }
  [[nodiscard]] STARQUAKE_KERNEL bool at_top() const { return kTop && k == 0; }
  [[nodiscard]] STARQUAKE_KERNEL Index at(int field) const { return field * column.pitch + k; }

  STARQUAKE_KERNEL void store(V value, float* to) const {
    if (kBottom && valid() < V::kCount) {
      value.store_between(0, valid(), to);
    } else {
      value.store(to);
    }
  }

  [[nodiscard]] STARQUAKE_KERNEL V across(int axis, int face_field, bool forward) const {
    const int first = forward ? 1 : 0;
    const Index offset = at(face_field);
    return difference(V::load(column.line[axis][first] + offset),
                      V::load(column.line[axis][first + 1] + offset),
                      V::load(column.line[axis][first + 2] + offset),
                      V::load(column.line[axis][first + 3] + offset));
  }

  /// Wrong in the first levels, which from_top() replaces.
  [[nodiscard]] STARQUAKE_KERNEL V down(int field, bool forward) const {
    const float* here = column.input + at(field);
    const V above = V::template load_shifted<-1>(here);
    V below = V::template load_shifted<1>(here);
    if (kBottom) below = below.between(0, valid() - 1);
    if (!forward) {
      return difference(V::template load_shifted<-2>(here), above, V::load(here), below);
    }
    V further = V::template load_shifted<2>(here);
    if (kBottom) further = further.between(0, valid() - 2);
    return difference(above, V::load(here), below, further);
  }

  [[nodiscard]] STARQUAKE_KERNEL V from_top(int field, bool forward, V interior) const {
    const float* taps = column.input + at(field);
    const float* rows =
        update.layout.surface.in(update.constants) + (forward ? kSurfaceTaps * kMaxLanes : 0);
    V sum = V::splat(taps[0]) * V::load(rows);
    STARQUAKE_UNROLL
    for (int tap = 1; tap < kSurfaceTaps; ++tap) {
      sum = fma(V::splat(taps[tap]), V::load(rows + tap * kMaxLanes), sum);
    }
    return first_lanes(forward ? 3 : 4, sum, interior);
  }

  /// A row of the edge table along z.
  [[nodiscard]] STARQUAKE_KERNEL V z_table(int row, bool half) const {
    const AxisLayout& edges = update.layout.axes[2];
    return V::load(edges.table.in(update.constants) + (row + (half ? 1 : 0)) * edges.row_length + k);
  }

  template <class Rule>
  STARQUAKE_KERNEL void absorb_across(int axis, V (&derivatives)[3]) const {
    V memory[3];
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) memory[c] = V::load(column.memory[axis] + at(c));
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      const int length = update.layout.axes[axis].row_length;
      const float* table = column.table[axis] + (Rule::forward(axis, c) ? length : 0);
      memory[c] = fma(V::splat(table[AxisLayout::b * length]), memory[c],
                      V::splat(table[AxisLayout::a * length]) * derivatives[c]);
      derivatives[c] = derivatives[c] + memory[c];
    }
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) store(memory[c], column.memory[axis] + at(c));
  }

  /// The layer over the levels [begin, end), whose memory variables start at `stored_from`.
  template <class Rule>
  STARQUAKE_KERNEL void absorb_down(int begin, int end, int stored_from,
                                    V (&derivatives)[3]) const {
    const int first_lane = begin - static_cast<int>(k);
    const int end_lane = end - static_cast<int>(k);
    if (begin >= end || end_lane <= 0 || first_lane >= V::kCount) return;
    const int length = update.layout.axes[2].absorbing;
    float* stored = column.memory[2] + (stored_from - first_lane);
    V memory[3];
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      const bool half = Rule::forward(2, c);
      memory[c] = fma(z_table(AxisLayout::b, half), V::load(stored + c * length),
                      z_table(AxisLayout::a, half) * derivatives[c])
                      .between(first_lane, end_lane);
      derivatives[c] = derivatives[c] + memory[c];
    }
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) memory[c].store_between(first_lane, end_lane, stored + c * length);
  }

  template <class Rule>
  STARQUAKE_KERNEL void absorb(V (&derivatives)[3][3]) const {
    if constexpr ((kNear & near_sides) != 0) {
      if (column.memory[0] != nullptr) absorb_across<Rule>(0, derivatives[0]);
      if (column.memory[1] != nullptr) absorb_across<Rule>(1, derivatives[1]);
    }
    const AxisLayout& edges = update.layout.axes[2];
    if (kTop) absorb_down<Rule>(0, edges.low < column.nz ? edges.low : column.nz, 0, derivatives[2]);
    if (kBottom) absorb_down<Rule>(edges.high, column.nz, edges.low, derivatives[2]);
  }
};

/// Advances the levels from k of one column. The loads come first, so that a GPU has them all in
/// flight before the first branch.
template <class Rule, class V, int kNear>
STARQUAKE_KERNEL void advance(const Update& update, const Column& column, Index k) {
  constexpr int kFields = Rule::kFields;
  constexpr bool kSides = (kNear & near_sides) != 0;
  const Levels<V, kNear> levels{update, column, k};

  V fields[kFields];
  STARQUAKE_UNROLL
#if defined(LATE) && LATE == 0
  for (int f = 0; f < kFields; ++f) fields[f] = V::load(column.state + levels.at(f));
#else
  for (int f = 0; f < kFields; ++f) V::announce(column.state + levels.at(f));
#endif

#if !defined(MLATE)
  const auto material = Rule::material(levels);
#endif
  V derivatives[3][3];  // [axis][component]
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) {
    STARQUAKE_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      const int face_field = Rule::input_field(axis, c) - Rule::input().first_in_face(axis);
      derivatives[axis][c] = levels.across(axis, face_field, Rule::forward(axis, c));
    }
    derivatives[2][c] = levels.down(Rule::input_field(2, c), Rule::forward(2, c));
  }
#if defined(MLATE)
  const auto material = Rule::material(levels);
#endif
  if (levels.at_top()) {
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      derivatives[2][c] =
          levels.from_top(Rule::input_field(2, c), Rule::forward(2, c), derivatives[2][c]);
    }
  }
  if constexpr ((kNear & with_memory) != 0) levels.template absorb<Rule>(derivatives);

#if !defined(LATE) || LATE != 0
  STARQUAKE_UNROLL
  for (int f = 0; f < kFields; ++f) fields[f] = V::load(column.state + levels.at(f));
#endif
  Rule::apply(material, derivatives, fields);

  if (levels.kBottom && levels.valid() <= V::kCount) {
    STARQUAKE_UNROLL
    for (int f = 0; f < kFields; ++f) {
      fields[f] = fields[f] * levels.z_table(AxisLayout::keep, Rule::half(f, 2));
    }
  }
  STARQUAKE_UNROLL
  for (int f = 0; f < kFields; ++f) {
    const float keep = column.keep[Rule::half(f, 0) ? 1 : 0][Rule::half(f, 1) ? 1 : 0];
    levels.store(kSides ? fields[f] * V::splat(keep) : fields[f], column.state + levels.at(f));
  }
}

}  // namespace starquake::STARQUAKE_TARGET
