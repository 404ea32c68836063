// The filter of a solid's absorbing layers; docs/seismology/method.md gives the formulas. Include
// it after levels-inl.hpp.
//
// It adds F v to the velocity in each step, so a step of the second order needs the change of that
// since the step before. The layers' memory variables keep the last F v. The change goes into the
// older velocity before the step subtracts it, so that the step itself knows of no filter.

namespace starquake::STARQUAKE_TARGET {

/// Up to 0.2% short, which a filter does not mind. A GPU takes several times as long to round a
/// root correctly. This guesses the inverse from the bits, and takes one of Newton's steps.
template <class V>
STARQUAKE_KERNEL V root(V square) {
  const V inverse = less_half_bits(0x5F375A86U, square);
  const V guess = square * inverse;
  return guess * fma(V::splat(-0.5F), guess * inverse, V::splat(1.5F));
}

/// Those of the waves that run along an axis and move each component, in the medium's units.
template <elastic::Storage kStorage, class V, int kNear>
STARQUAKE_KERNEL void find_speeds(const Levels<V, kNear>& levels, int axis, V (&speeds)[3]) {
  using namespace elastic;  // NOLINT(google-build-using-namespace): the arrays' names
  if constexpr (kStorage == Storage::nodes) {
    const V compliance = levels.medium(quarter_compliance);
    const V shear = V::splat(0.125F) * reciprocal(levels.medium(half_density) * compliance);
    const V vs = root(shear);
    const V vp = root(shear * fma(V::splat(4) * levels.medium(lambda), compliance, V::splat(2)));
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) speeds[c] = c == axis ? vp : vs;
  } else {
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      const int modulus = c == axis ? c11 + axis : c44 + 3 - axis - c;
      speeds[c] = root(levels.medium(first_modulus + modulus) * levels.medium(first_buoyancy + c));
    }
  }
}

/// The velocity that far along an axis, which is 0 outside the grid.
template <int kAxis, int kShift, class V, int kNear, class Fields>
STARQUAKE_KERNEL V filter_tap(const Levels<V, kNear>& levels, const Fields& v, int c) {
  if constexpr (kAxis == 2) {
    return v(c, 0, 0).template shifted<kShift>().between(-levels.k - kShift, V::kCount);
  } else {
    return v(c, kAxis == 0 ? kShift : 0, kAxis == 1 ? kShift : 0).own();
  }
}

/// F v of a field along one axis, but for its speed. As a sum of differences, it leaves a constant
/// exactly as it is.
template <int kAxis, class V, int kNear, class Fields>
STARQUAKE_KERNEL V filter_sum(const Levels<V, kNear>& levels, const Fields& v, int c) {
  const V own = v(c, 0, 0).own();
  const V taps[elastic::kFilterWeights] = {
      filter_tap<kAxis, -3>(levels, v, c), filter_tap<kAxis, -2>(levels, v, c),
      filter_tap<kAxis, -1>(levels, v, c), filter_tap<kAxis, 1>(levels, v, c),
      filter_tap<kAxis, 2>(levels, v, c),  filter_tap<kAxis, 3>(levels, v, c)};
  V sum = V::splat(0);
  STARQUAKE_UNROLL
  for (int n = 0; n < elastic::kFilterWeights; ++n) {
    const float* weight = levels.in_edges(
        kAxis, elastic::first_filter_weight + (c == kAxis ? elastic::kFilterWeights : 0) + n);
    sum = fma(kAxis == 2 ? V::load(weight) : V::splat(*weight), taps[n] - own, sum);
  }
  return sum;
}

template <elastic::Storage kStorage, int kAxis, class V, int kNear, class Fields>
STARQUAKE_KERNEL void find_filtered(const Levels<V, kNear>& levels, const Fields& v,
                                    V (&filtered)[3]) {
  find_speeds<kStorage>(levels, kAxis, filtered);
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) filtered[c] = filtered[c] * filter_sum<kAxis>(levels, v, c);
}

/// Where these levels of a component keep the last F v along an axis.
template <class V, int kNear>
STARQUAKE_KERNEL float* last_filtered(const Levels<V, kNear>& levels, int axis, int c) {
  return levels.update.state +
         levels.update.layout.memory_at(axis, levels.i, levels.j, levels.k, c);
}

}  // namespace starquake::STARQUAKE_TARGET
