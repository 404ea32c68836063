// What the curved solid and the water share. Include it after strain-inl.hpp.
//
// Each of their two stages has a first half, which keeps some means, and a second, which slides
// those along z. A back end hands each half a `column`:
//   each(body)       calls body(levels, fields) for its share of the levels, with the columns
//   around hold(), held()   pass a value to the second half at the same levels keep(), kept() pass
//   a mean to it, as a column put()            stores one of a cell's values loaded<T>()      is a
//   T after its load(), which with kLoadsAhead was asked for long before shape(di, dj)    is that
//   of a column nearby stretch()        is 1 / kappa along x or y share()          is the levels'
//   share of the top's tilt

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
/// tilt along that axis and all times a factor. `other` is their place along the other axis.
template <class Column>
STARQUAKE_KERNEL void weigh_tilts(const Column& column, int axis, int other, CellPlace place,
                                  bool of_bottom, float factor, float (&weights)[4]) {
  STARQUAKE_UNROLL
  for (int n = 0; n < 4; ++n) {
    const ColumnShape::Place& there =
        (axis == 0 ? column.shape(n - 1, other) : column.shape(other, n - 1)).at[place];
    weights[n] = (n == 0 || n == 3 ? kFarOverNear * factor : factor) *
                 (of_bottom ? there.bottom_tilts : there.tilts)[axis];
  }
}

template <class V, int kNear>
STARQUAKE_KERNEL V tilt_share(const Levels<V, kNear>& levels, bool half) {
  return V::load(levels.closure + levels.down + elastic::share_row(half, levels.steady.nz));
}

/// Adds the matrices of the end whose levels begin at `first`.
template <bool kForce, unsigned kHalves, class Column, class V, int kNear, int kCount>
STARQUAKE_KERNEL void close_slides(const Column& column, const Levels<V, kNear>& levels, int first,
                                   V (&sums)[kCount]) {
  const float* lanes =
      levels.closure + levels.down + (first > 0 ? elastic::kSlideBottomLane - first : 0);
  STARQUAKE_UNROLL
  for (int n = 0; n < kCount; ++n) {
    alignas(16) float values[elastic::kSlideLevels];
    column.kept(n, levels).find_end(first, values);
    STARQUAKE_UNROLL
    for (int tap = 0; tap < elastic::kSlideLevels; ++tap)
      sums[n] =
          fma(V::splat(values[tap]),
              V::load(lanes + elastic::slide_row(kForce, (kHalves >> n & 1U) != 0, tap)), sums[n]);
  }
}

/// Of the first means that a column has kept, times the levels' weights. Those of a force are the
/// negative transpose. kHalves has a bit for each that lies on the half levels.
template <bool kForce, unsigned kHalves, class Column, class V, int kNear, int kCount>
STARQUAKE_KERNEL void slide(const Column& column, const Levels<V, kNear>& levels,
                            V (&sums)[kCount]) {
  STARQUAKE_UNROLL
  for (int n = 0; n < kCount; ++n) {
    V above[4];
    V below[4];
    column.kept(n, levels).find_taps(false, above);
    column.kept(n, levels).find_taps(true, below);
    if (levels.kEnds && levels.k == 0) {
      above[0] = above[0].between(2, V::kCount);
      above[1] = above[1].between(1, V::kCount);
    }
    sums[n] = difference(static_cast<float>(elastic::kSlideFar / elastic::kSlideNear), above[0],
                         above[1], below[2], below[3]);
  }
  // A GPU's threads take either end in one pass.
  const int bottom = levels.steady.nz - elastic::kSlideLevels;
  const bool is_top = levels.k < elastic::kSlideLevels;
  const bool is_bottom = levels.k + V::kCount > bottom;
  if (is_top || is_bottom) close_slides<kForce, kHalves>(column, levels, is_top ? 0 : bottom, sums);
  if (is_top && is_bottom) close_slides<kForce, kHalves>(column, levels, bottom, sums);
}

}  // namespace starquake::STARQUAKE_TARGET
