// One first-order update on the staggered grid, as a template over the vector type V, so that
// every instruction set and CUDA round alike: each product that is added goes through fma().
//
// There is no include guard. A back end includes this once per target, after it has defined
// STARQUAKE_TARGET (a namespace), STARQUAKE_KERNEL (function attributes) and STARQUAKE_UNROLL.
//
// V holds V::kCount consecutive levels of a column, at least 4; lanes-inl.hpp lists its operations.
// A Rule says what is differentiated and what is done with it; see elastic-inl.hpp. What the
// absorbing layers add is in absorbing-inl.hpp, which is included after this.

#include "codelets/equations/elastic/differences.hpp"
#include "codelets/equations/elastic/kernels/kernels.hpp"

// Offsets within a column or a table fit in an int, which saves registers.
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result)

namespace starquake::STARQUAKE_TARGET {

/// A column of consecutive fields.
struct Line {
  const float* first;
  std::ptrdiff_t stride;
};

/// Everything about an update that is the same along one column.
struct Column {
  float* state;
  float* inner;
  const float* input;
  Line line[2][2 * kStaggeredHalo + 1];  // the input's face fields from -2 to +2 along x and y
  const float* medium[2];                // this column's, and the next along x
  const float* table[2];                 // this column's entry in the x and y edge tables
  int index[2];
  float keep[2][2];  // by staggering in x and y
};

template <class Rule>
STARQUAKE_KERNEL Line neighbour(const Update& update, const Column& column, int axis, int index,
                                int along, int distance) {
  constexpr FieldSet kInput = Rule::input();
  const Layout& layout = update.layout;
  const int target = index + distance;
  if (distance == 0 || (distance < 0 ? target >= 0 : target < layout.size(axis))) {
    const std::ptrdiff_t step = axis == 0 ? kInput.count * layout.stride : layout.pitch;
    return {column.input + kInput.first_in_face(axis) * layout.stride + distance * step,
            layout.stride};
  }
  const float* plane = distance < 0 ? update.input.halo[2 * axis][-1 - target]
                                    : update.input.halo[2 * axis + 1][target - layout.size(axis)];
  if (plane == nullptr) return {layout.zeros.in(update.constants), 0};
  return {plane + std::ptrdiff_t{along} * layout.pitch, layout.face_stride(2 * axis)};
}

template <class Rule>
STARQUAKE_KERNEL Column locate(const Update& update, int i, int j) {
  const Layout& layout = update.layout;
  Column column{};
  column.state = update.state + layout.column(i, j, Rule::kFields);
  if (Rule::kInnerFields > 0) {
    column.inner = layout.inner.in(update.state) + layout.column(i, j, Rule::kInnerFields);
  }
  column.input = update.input.state + layout.column(i, j, Rule::input().count);
  float keep[2][2];
  STARQUAKE_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const int index = column.index[axis] = axis == 0 ? i : j;
    STARQUAKE_UNROLL
    for (int distance = -kStaggeredHalo; distance <= kStaggeredHalo; ++distance) {
      column.line[axis][kStaggeredHalo + distance] =
          neighbour<Rule>(update, column, axis, index, axis == 0 ? j : i, distance);
    }
    const AxisLayout& edges = layout.axes[axis];
    column.table[axis] = edges.table.in(update.constants) + index;
    keep[axis][0] = column.table[axis][AxisLayout::keep * edges.row_length];
    keep[axis][1] = column.table[axis][(AxisLayout::keep + 1) * edges.row_length];
  }
  STARQUAKE_UNROLL
  for (int n = 0; n < 4; ++n) column.keep[n / 2][n % 2] = keep[0][n / 2] * keep[1][n % 2];
  column.medium[0] = layout.medium.values.in(update.constants);
  if (Rule::kMediumArrays > 0) {
    column.medium[0] += layout.medium.column(i, j, Rule::kMediumArrays);
    column.medium[1] = column.medium[0] + layout.medium.column(1, 0, Rule::kMediumArrays);
  }
  return column;
}

/// What may be near the levels that an update takes. It pays only for those.
enum Near : std::uint8_t {
  near_top = 1,     // the first levels, or an absorbing layer above the domain
  near_bottom = 2,  // the last levels, or an absorbing layer below the domain
  near_sides = 4,   // a wall, an absorbing layer in x or y, or a y face
  near_leader = 8,  // the step's first phase, a few planes ahead: the fields are in cache
};

/// The levels from k of a column.
template <class V, int kNear>
struct Levels {
  static constexpr bool kTop = (kNear & near_top) != 0;
  static constexpr bool kBottom = (kNear & near_bottom) != 0;
  static constexpr bool kSides = (kNear & near_sides) != 0;
  static constexpr bool kTrails = (kNear & near_leader) != 0;

  const Update& update;
  const Column& column;
  int k;
  /// The offset of the levels in `column`'s arrays. It is k, or more to take a later column along
  /// y, where all in between are plain.
  std::ptrdiff_t along;
  std::ptrdiff_t z_memory;  // the column's Layout::z_memory_column()

  /// Lanes from here on lie below the grid.
  [[nodiscard]] STARQUAKE_KERNEL int valid() const { return update.layout.nz - k; }
  [[nodiscard]] STARQUAKE_KERNEL bool at_top() const { return kTop && k == 0; }
  /// These levels of a field, in a column of fields that starts at `first`.
  template <class Float>
  [[nodiscard]] STARQUAKE_KERNEL Float* in_field(Float* first, int field) const {
    return V::address(first, along, field, update.layout.stride);
  }
  [[nodiscard]] STARQUAKE_KERNEL const float* in_array(int array, int next_x, int next_y) const {
    return V::address(column.medium[next_x] + array * update.layout.medium.stride, along, next_y,
                      update.layout.pitch);
  }
  /// Of an array that no other point reads.
  [[nodiscard]] STARQUAKE_KERNEL V array(int array) const {
    return load_last(in_array(array, 0, 0));
  }
  [[nodiscard]] STARQUAKE_KERNEL V table(int table) const {
    return V::load(column.medium[0] + (table * update.layout.pitch + k));
  }

  /// For values that the step is then done with.
  [[nodiscard]] static STARQUAKE_KERNEL V load_last(const float* from) {
    if constexpr (kTrails) {
      return V::load_and_release(from);
    } else {
      return V::load(from);
    }
  }

  STARQUAKE_KERNEL void store(V value, float* to) const {
    if constexpr (kTrails) {
      (kBottom ? value.between(0, valid()) : value).store_and_release(to);
    } else if (kBottom && valid() < V::kCount) {
      value.store_between(0, valid(), to);
    } else {
      value.store(to);
    }
  }

  [[nodiscard]] STARQUAKE_KERNEL V difference(int axis, V a, V b, V c, V d) const {
    const float* weights = update.layout.coefficients.of[elastic::kWeights];
    if (axis < 2) return fma(V::splat(weights[elastic::horizontal_far]), d - a, c - b);
    return fma(V::splat(weights[elastic::vertical_far]), d - a,
               V::splat(weights[elastic::vertical_near]) * (c - b));
  }

  /// The input at one of the five places along x or y.
  template <class Rule>
  [[nodiscard]] STARQUAKE_KERNEL V beside(int axis, int place, int field) const {
    const int in_face = field - Rule::input().first_in_face(axis);
    if (kSides) {
      const Line& line = column.line[axis][place];
      return V::load(line.first + (in_face * line.stride + along));
    }
    if (place == kStaggeredHalo) return V::load(in_field(column.input, field));
    if (axis == 0 && place == (Rule::forward(0, field) ? 1 : 0) && kTrails)
      return load_last(in_field(column.line[axis][place].first, in_face));
    if (axis == 0 || V::kCheapSpills)
      return V::load(in_field(column.line[axis][place].first, in_face));
    const float* first = column.input + (field - in_face) * update.layout.stride;
    return V::load(in_field(first + (place - kStaggeredHalo) * update.layout.pitch, in_face));
  }

  template <class Rule>
  [[nodiscard]] STARQUAKE_KERNEL V across(int axis, int component) const {
    const int field = Rule::input_field(axis, component);
    const int first = Rule::forward(axis, component) ? 1 : 0;
    return difference(axis, beside<Rule>(axis, first, field), beside<Rule>(axis, first + 1, field),
                      beside<Rule>(axis, first + 2, field), beside<Rule>(axis, first + 3, field));
  }

  /// Wrong in the first levels, which from_top() replaces.
  [[nodiscard]] STARQUAKE_KERNEL V down(int field, bool forward) const {
    const float* here = in_field(column.input, field);
    const V above = V::template load_shifted<-1>(here);
    V below = V::template load_shifted<1>(here);
    if (kBottom) below = below.between(0, valid() - 1);
    if (!forward) {
      return difference(2, V::template load_shifted<-2>(here), above, V::load(here), below);
    }
    V further = V::template load_shifted<2>(here);
    if (kBottom) further = further.between(0, valid() - 2);
    return difference(2, above, V::load(here), below, further);
  }

  [[nodiscard]] STARQUAKE_KERNEL V from_top(int field, bool forward, V interior) const {
    const auto* taps = static_cast<const float*>(
        __builtin_assume_aligned(in_field(column.input, field) - k, 4 * sizeof(float)));
    const float* rows =
        update.layout.table.in(update.constants) + k + (forward ? kSurfaceLevels * kMaxLanes : 0);
    V sum = V::splat(taps[0]) * V::load(rows);
    STARQUAKE_UNROLL
    for (int tap = 1; tap < kSurfaceLevels; ++tap) {
      if (!forward || tap < kClosureNodes)
        sum = fma(V::splat(taps[tap]), V::load(rows + tap * kMaxLanes), sum);
    }
    return first_lanes((forward ? kClosureRows : kClosureNodes) - k, sum, interior);
  }

  /// A row of the edge table along z.
  [[nodiscard]] STARQUAKE_KERNEL V z_table(int row, bool half) const {
    const AxisLayout& edges = update.layout.axes[2];
    return V::load(edges.table.in(update.constants) + (row + (half ? 1 : 0)) * edges.row_length +
                   k);
  }
};

template <class Rule, class V, int kNear>
struct Absorber;

template <class Rule, class V, int kNear>
STARQUAKE_KERNEL void store_within_walls(const Levels<V, kNear>& levels,
                                         V (&fields)[Rule::kFields]) {
  const Column& column = levels.column;
  if ((levels.kBottom && levels.valid() <= V::kCount) ||
      (levels.at_top() && !levels.update.layout.free_surface)) {
    STARQUAKE_UNROLL
    for (int f = 0; f < Rule::kFields; ++f) {
      fields[f] = fields[f] * levels.z_table(AxisLayout::keep, Rule::half(f, 2));
    }
  }
  STARQUAKE_UNROLL
  for (int f = 0; f < Rule::kFields; ++f) {
    const float keep = column.keep[Rule::half(f, 0) ? 1 : 0][Rule::half(f, 1) ? 1 : 0];
    levels.store(levels.kSides ? fields[f] * V::splat(keep) : fields[f],
                 levels.in_field(column.state, f));
  }
}

/// Advances the levels from k of one column. The fields are announced first and loaded last, so
/// that they take no registers in between.
template <class Rule, class V, int kNear>
STARQUAKE_KERNEL void advance(const Levels<V, kNear>& levels) {
  constexpr int kFields = Rule::kFields;
  const Column& column = levels.column;

  if constexpr (!Levels<V, kNear>::kTrails) {
    STARQUAKE_UNROLL
    for (int f = 0; f < kFields; ++f) V::announce(levels.in_field(column.state, f));
    if constexpr (!Rule::kGridded && Rule::kMediumArrays > 0) {
      STARQUAKE_UNROLL
      for (int array = 0; array < Rule::kMediumArrays; ++array)
        V::announce(levels.in_array(array, 0, 0));
    }
  }

  // Averaging the arrays ends in a slow division, so it gets a head start. The rest can wait.
  constexpr bool kArrays = Rule::kGridded;
  decltype(Rule::material(levels)) material;
  if constexpr (kArrays && V::kCheapSpills) material = Rule::material(levels);

  V derivatives[3][3];  // [axis][component]
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) {
    derivatives[0][c] = levels.template across<Rule>(0, c);
    derivatives[1][c] = levels.template across<Rule>(1, c);
    derivatives[2][c] = levels.down(Rule::input_field(2, c), Rule::forward(2, c));
  }
  if constexpr (kArrays && !V::kCheapSpills) material = Rule::material(levels);
  if (levels.kTop && levels.k < kSurfaceLevels) {
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      derivatives[2][c] =
          levels.from_top(Rule::input_field(2, c), Rule::forward(2, c), derivatives[2][c]);
    }
  }
  const Absorber<Rule, V, kNear> absorber{levels};
  absorber.stretch(derivatives);
  if constexpr (!kArrays) material = Rule::material(levels);

  V fields[kFields];
  if constexpr (Rule::kInnerFields > 0) Rule::relax(levels, material, derivatives, fields);
  STARQUAKE_UNROLL
  for (int f = 0; f < kFields; ++f) {
    const V stored = V::load(levels.in_field(column.state, f));
    if constexpr (Rule::kInnerFields > 0) {
      fields[f] = stored - fields[f];
    } else {
      fields[f] = stored;
    }
  }
  Rule::apply(material, derivatives, fields);
  if constexpr (V::kFiltersInline && Rule::kMemory == Memory::reads) {
    absorber.filter(
        material, [&](int axis, int place) { return absorber.fed(axis, place); }, fields);
  }
  store_within_walls<Rule>(levels, fields);
  if constexpr (V::kFiltersInline && Rule::kMemory == Memory::shares)
    absorber.feed_filter(material);
}

}  // namespace starquake::STARQUAKE_TARGET

// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
