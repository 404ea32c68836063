// What a frame adds to a solid's sums. Include it after strain-inl.hpp.

namespace starquake::STARQUAKE_TARGET {

/// Those of the velocity in three wide arrays, from its place in the levels' own column.
template <class V, int kNear>
STARQUAKE_KERNEL void strains_in(const Levels<V, kNear>& cell, const float* first,
                                 const WideArrays& arrays, V (&e)[elastic::stresses]) {
  const auto line_at = [&](int di, int dj) STARQUAKE_LAMBDA {
    return FieldColumn{first + arrays.apart(di, dj, 0), arrays.stride};
  };
  find_strains(cell, stored(cell, line_at), e);
  // In plane stress it follows from the others, by moduli that the host takes into account.
  if (cell.at_surface()) e[elastic::szz] = e[elastic::szz].between(1, V::kCount);
}

template <class V, int kNear>
STARQUAKE_KERNEL void correlate_levels(const Levels<V, kNear>& cell, const Correlation& arrays) {
  using namespace elastic;  // NOLINT(google-build-using-namespace): the arrays' names
  const int i = cell.i;
  const int j = cell.j;
  float* sums = arrays.in_sums(i, j, 0) + cell.k;
  // All loads come before the stores, which a GPU would otherwise wait for one by one.
  const auto add = [&](int first, auto& values) STARQUAKE_LAMBDA {
    constexpr int kCount = sizeof(values) / sizeof(V);
    STARQUAKE_UNROLL
    for (int n = 0; n < kCount; ++n)
      values[n] = values[n] + V::load(sums + (first + n) * arrays.sums.stride);
    STARQUAKE_UNROLL
    for (int n = 0; n < kCount; ++n) cell.store(values[n], sums + (first + n) * arrays.sums.stride);
  };

  V motion[first_modulus_sum]{};
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) {
    const V forward = V::load(arrays.in_frame(i, j, c) + cell.k);
    const V now = V::load(cell.in_state(c));
    const V before = V::load(arrays.in_work(i, j, FrameArrays::step_before, c) + cell.k);
    motion[FrameArrays::kIllumination] = fma(forward, forward, motion[FrameArrays::kIllumination]);
    motion[first_inertia_sum + c] = forward * ((V::load(cell.in_newer(c)) - now) - (now - before));
  }
  add(0, motion);

  V e[stresses];
  strains_in(cell, arrays.in_frame(i, j, 0), arrays.frame, e);
  for (int is_loss = 0; is_loss < (arrays.has(FrameArrays::filtered) ? 2 : 1); ++is_loss) {
    V a[stresses];
    strains_in(cell, arrays.in_work(i, j, FrameArrays::at_step + is_loss), arrays.work, a);
    V products[moduli];
    STARQUAKE_UNROLL
    for (int n = 0; n < 3; ++n) {
      const int first = normal_stress((n + 1) % 3);
      const int second = normal_stress((n + 2) % 3);
      products[c11 + n] = e[normal_stress(n)] * a[normal_stress(n)];
      products[c23 + n] = fma(e[first], a[second], e[second] * a[first]);
      products[c44 + n] = e[shear_stress(n)] * a[shear_stress(n)];
    }
    add(first_modulus_sum + is_loss * moduli, products);
  }
}

}  // namespace starquake::STARQUAKE_TARGET
