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

/// Everything about an update that is the same along one column.
struct Column {
  float* state;
  const float* input;
  const float* line[2][2 * kHaloWidth + 1];  // the input's face fields from -2 to +2 along x and y
  const float* table[2];                     // this column's entry in the x and y edge tables
  float* memory[3];                          // null where the axis does not absorb
  float keep[2][2];                          // by staggering in x and y
  const float* medium;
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
  column.medium = Rule::medium(update, i, j);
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
  for (int n = 0; n < 4; ++n) column.keep[n / 2][n % 2] = keep[0][n / 2] * keep[1][n % 2];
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

/// The levels from k of a column. Without kEdge they are known to be clear of its top and bottom
/// and of the absorbing layers there.
template <class V, bool kEdge>
struct Levels {
  const Update& update;
  const Column& column;
  int k;

  /// Lanes from here on lie below the grid.
  [[nodiscard]] STARQUAKE_KERNEL int valid() const { return update.layout.nz - k; }
  [[nodiscard]] STARQUAKE_KERNEL bool at_top() const { return kEdge && k == 0; }
  [[nodiscard]] STARQUAKE_KERNEL int at(int field) const { return field * update.layout.pitch + k; }

  STARQUAKE_KERNEL void store(V value, float* to) const {
    if (kEdge && valid() < V::kCount) {
      value.store_between(0, valid(), to);
    } else {
      value.store(to);
    }
  }

  [[nodiscard]] STARQUAKE_KERNEL V across(int axis, int face_field, bool forward) const {
    const int first = forward ? 1 : 0;
    const int offset = at(face_field);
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
    if (kEdge) below = below.between(0, valid() - 1);
    if (!forward) {
      return difference(V::template load_shifted<-2>(here), above, V::load(here), below);
    }
    V further = V::template load_shifted<2>(here);
    if (kEdge) further = further.between(0, valid() - 2);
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
    if (begin >= end || k >= end || k + V::kCount <= begin) return;
    const int length = update.layout.axes[2].absorbing;
    float* stored = column.memory[2] + (stored_from + k - begin);
    const int end_lane = end - k < valid() ? end - k : valid();
    V memory[3];
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      const bool half = Rule::forward(2, c);
      memory[c] = fma(z_table(AxisLayout::b, half), V::load(stored + c * length),
                      z_table(AxisLayout::a, half) * derivatives[c])
                      .between(begin - k, end_lane);
      derivatives[c] = derivatives[c] + memory[c];
    }
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) memory[c].store_between(begin - k, end_lane, stored + c * length);
  }
};

/// Advances the levels from k of one column. The loads come first, so that a GPU has them all in
/// flight before the first branch.
template <class Rule, class V, bool kEdge, bool kAbsorbing>
STARQUAKE_KERNEL void advance(const Update& update, const Column& column, int k) {
  constexpr int kFields = Rule::kFields;
  const Levels<V, kEdge> levels{update, column, k};

  V fields[kFields];
  STARQUAKE_UNROLL
#if defined(LATE) && LATE == 0
  for (int f = 0; f < kFields; ++f) fields[f] = V::load(column.state + levels.at(f));
#else
  for (int f = 0; f < kFields; ++f) V::announce(column.state + levels.at(f));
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
  const auto material = Rule::material(levels);

  if (levels.at_top()) {
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      derivatives[2][c] =
          levels.from_top(Rule::input_field(2, c), Rule::forward(2, c), derivatives[2][c]);
    }
  }
  if (kAbsorbing) {
    if (column.memory[0] != nullptr) levels.template absorb_across<Rule>(0, derivatives[0]);
    if (column.memory[1] != nullptr) levels.template absorb_across<Rule>(1, derivatives[1]);
    if (kEdge) {
      const AxisLayout& edges = update.layout.axes[2];
      levels.template absorb_down<Rule>(0, edges.low, 0, derivatives[2]);
      levels.template absorb_down<Rule>(edges.high, update.layout.nz, edges.low, derivatives[2]);
    }
  }

#if !defined(LATE) || LATE != 0
  STARQUAKE_UNROLL
  for (int f = 0; f < kFields; ++f) fields[f] = V::load(column.state + levels.at(f));
#endif
  Rule::apply(material, derivatives, fields);

  if (kEdge && levels.valid() <= V::kCount) {
    STARQUAKE_UNROLL
    for (int f = 0; f < kFields; ++f) {
      fields[f] = fields[f] * levels.z_table(AxisLayout::keep, Rule::half(f, 2));
    }
  }
  STARQUAKE_UNROLL
  for (int f = 0; f < kFields; ++f) {
    const float keep = column.keep[Rule::half(f, 0) ? 1 : 0][Rule::half(f, 1) ? 1 : 0];
    levels.store(fields[f] * V::splat(keep), column.state + levels.at(f));
  }
}

}  // namespace starquake::STARQUAKE_TARGET
