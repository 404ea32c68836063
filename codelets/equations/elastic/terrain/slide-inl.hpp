// What the curved solid and the water share. Include it after strain-inl.hpp.
//
// A back end hands a stage a `column`:
//   each(body)  calls body(levels, fields) for its share of the levels, with the columns around
//   meet()      waits until all levels have been through that
//   row(n)      is the top of one of the kept rows
//   update, i and j say where it is.

namespace starquake::STARQUAKE_TARGET {

inline constexpr auto kFarOverNear = static_cast<float>(elastic::kMeanFar / elastic::kMeanNear);

/// Four columns in a row along x or y, as across() takes them.
template <class V>
struct Four {
  V taps[4];

  template <class Fields>
  STARQUAKE_KERNEL Four(const Fields& fields, int field, int axis, int first, int other) {
    STARQUAKE_UNROLL
    for (int n = 0; n < 4; ++n)
      taps[n] =
          (axis == 0 ? fields(field, first + n, other) : fields(field, other, first + n)).own();
  }

  template <int kNear>
  [[nodiscard]] STARQUAKE_KERNEL V slope(const Levels<V, kNear>& levels) const {
    return difference(levels.weight(elastic::horizontal_far), taps[0], taps[1], taps[2], taps[3]);
  }
  [[nodiscard]] STARQUAKE_KERNEL V mean() const {
    return fma(V::splat(kFarOverNear), taps[0] + taps[3], taps[1] + taps[2]);
  }
  /// The same with a factor for each column.
  [[nodiscard]] STARQUAKE_KERNEL V weighted(const float (&weights)[4]) const {
    return fma(V::splat(weights[0]), taps[0], V::splat(weights[1]) * taps[1]) +
           fma(V::splat(weights[3]), taps[3], V::splat(weights[2]) * taps[2]);
  }
};

/// Finds the weights of a mean over the cells from 1 before a column along an axis, each times a
/// tilt along that axis and all times a factor.
STARQUAKE_KERNEL void weigh_tilts(const Update& update, int i, int j, int axis, CellPlace place,
                                  bool of_bottom, float factor, float (&weights)[4]) {
  STARQUAKE_UNROLL
  for (int n = 0; n < 4; ++n) {
    const ColumnShape::Place& there =
        update.shape_of(i + (axis == 0 ? n - 1 : 0), j + (axis == 1 ? n - 1 : 0)).at[place];
    weights[n] = (n == 0 || n == 3 ? kFarOverNear * factor : factor) *
                 (of_bottom ? there.bottom_tilts : there.tilts)[axis];
  }
}

/// 1 / kappa along x or y, as Levels::stretch() has it.
STARQUAKE_KERNEL float stretch_at(const Update& update, int axis, bool half, int index) {
  const AxisLayout& edges = update.layout.axes[axis];
  return edges.table.in(update.constants)[(half ? edges.row_length : 0) + index];
}

template <class V, int kNear>
STARQUAKE_KERNEL V tilt_share(const Levels<V, kNear>& levels, bool half) {
  return V::load(levels.closure + levels.down + elastic::share_row(half, levels.steady.nz));
}

template <class V, int kNear>
STARQUAKE_KERNEL V close_slide(const Levels<V, kNear>& levels, const float* row, int matrix,
                               int first, int lane, V sum) {
  const float* lanes = levels.closure + levels.down + (matrix + lane - first);
  STARQUAKE_UNROLL
  for (std::ptrdiff_t tap = 0; tap < elastic::kSlideLevels; ++tap)
    sum = fma(V::splat(row[first + tap]), V::load(lanes + tap * elastic::kSlideLanes), sum);
  return sum;
}

/// Of a kept row, times the levels' weights. That of a force is the negative transpose.
template <bool kForce, class V, int kNear>
STARQUAKE_KERNEL V slide(const Levels<V, kNear>& levels, const float* row, bool half) {
  constexpr bool kEnds = Levels<V, kNear>::kEnds;
  const StoredColumn<V, kEnds> column{row + levels.k, levels.k, levels.valid()};
  V above[2] = {column.template shifted<-1>(), column.template shifted<-2>()};
  if (kEnds && levels.k == 0) {
    above[0] = above[0].between(1, V::kCount);
    above[1] = above[1].between(2, V::kCount);
  }
  V sum = difference(static_cast<float>(elastic::kSlideFar / elastic::kSlideNear), above[1],
                     above[0], column.template shifted<1>(), column.template shifted<2>());
  const int matrix = elastic::slide_row(kForce, half, 0);
  const int bottom = levels.steady.nz - elastic::kSlideLevels;
  if (levels.k < elastic::kSlideLevels) sum = close_slide(levels, row, matrix, 0, 0, sum);
  if (levels.k + V::kCount > bottom)
    sum = close_slide(levels, row, matrix, bottom, elastic::kSlideBottomLane, sum);
  return sum;
}

}  // namespace starquake::STARQUAKE_TARGET
