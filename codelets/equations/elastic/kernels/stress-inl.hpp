// From a cell's strain rates to its stresses' rates. Include it after material-inl.hpp.

namespace starquake::STARQUAKE_TARGET {

/// A mechanism's memory variables from its words; kernels.hpp has the format.
template <class V>
STARQUAKE_KERNEL void unpack_memory(const V* words, V (&values)[elastic::stresses]) {
  using namespace elastic;  // NOLINT(google-build-using-namespace): the masks' names
  const V power = (words[0] & V::with_bits(kSpareBits)) |
                  (words[1].template bits_moved<4>() & V::with_bits(kSpareBits << 4U));
  const V zero = power | V::with_bits(elastic::kHalfBit);
  STARQUAKE_UNROLL
  for (int n = 0; n < elastic::stresses; ++n) {
    const V moved = n % 2 == 0 ? words[n / 2] : words[n / 2].template turned<kTurn>();
    values[n] = ((moved & V::with_bits(elastic::kKeptBits)) | power) - zero;
  }
}

/// The reverse. Each is rounded up if the noise, in the 9 lowest bits, carries it there.
template <class V>
STARQUAKE_KERNEL void pack_memory(const V (&values)[elastic::stresses], V noise,
                                  V (&words)[elastic::kMechanismWords]) {
  V largest = magnitude(values[0]);
  STARQUAKE_UNROLL
  for (int n = 1; n < elastic::stresses; ++n) largest = larger(largest, magnitude(values[n]));
  const V power = (V::splat(elastic::kHeadroom) * largest) & V::with_bits(elastic::kExponentBits);
  const V zero = power | V::with_bits(elastic::kHalfBit) | noise;
  STARQUAKE_UNROLL
  for (std::ptrdiff_t n = 0; n < elastic::kMechanismWords; ++n) {
    words[n] = bits_from(elastic::kKeptBits | elastic::kSpareBits, values[2 * n] + zero,
                         (values[2 * n + 1] + zero).template turned<32 - elastic::kTurn>());
  }
  words[1] = bits_from(elastic::kSpareBits, power.template bits_moved<-4>(), words[1]);
}

/// g = C : e - sum of r_l, and dr_l/dt = w_l (dC_l : e - r_l), where C is the unrelaxed stiffness
/// and dC_l what a mechanism takes from it. The memory variables hold r_l dt / 2, and advance by
/// the trapezoidal rule. With one mechanism, a chequerboard in x and y says which of two it is.
template <elastic::Storage kStorage, int kMechanisms, class V>
struct Cell {
  static constexpr int kWords = kMechanisms * elastic::kMechanismWords;
  static constexpr bool kCanBeWide = kMechanisms == elastic::kMostMechanisms;

  Stiffness<kStorage, (kMechanisms > 0), V> stiffness;
  V first_words[elastic::kMechanismWords];

  template <int kNear>
  STARQUAKE_KERNEL void load(const Levels<V, kNear>& cell) {
    stiffness.load(cell);
    STARQUAKE_UNROLL
    for (int n = 0; n < (kMechanisms > 0 ? elastic::kMechanismWords : 0); ++n)
      first_words[n] = V::load(cell.in_memory(n, false));
  }

  /// Calls what comes from memory into the cache.
  template <int kNear>
  static STARQUAKE_KERNEL void announce(const Levels<V, kNear>& cell) {
    constexpr bool kNodes = kStorage == elastic::Storage::nodes;
    STARQUAKE_UNROLL
    for (int n = 0; n < kWords; ++n) V::announce(cell.in_memory(n, false));
    if (is_wide(cell)) {
      STARQUAKE_UNROLL
      for (int n = kWords; n < elastic::kWideWords; ++n) V::announce(cell.in_memory(n, false));
    }
    if (!kNodes && cell.steady.medium.arrays == 0) return;
    constexpr int kFirst = kNodes ? int{elastic::lambda} : int{elastic::first_modulus};
    constexpr int kEnd = elastic::medium_arrays(kStorage, kMechanisms > 0);
    STARQUAKE_UNROLL
    for (int array = kFirst; array < kEnd; ++array) V::announce(cell.in_medium(array));
  }

  /// Several may find a cell's rates, but only one `owns` its memory variables.
  template <int kNear>
  STARQUAKE_KERNEL void find_rates(const Levels<V, kNear>& cell, bool owns,
                                   V (&e)[elastic::stresses], V (&g)[elastic::stresses]) const {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    // The top node is in plane stress: ezz follows from exx and eyy, and szz passes its share on.
    V couplings[2];
    if (cell.at_surface()) {
      stiffness.find_couplings(couplings);
      e[szz] =
          first_lanes(1, V::splat(0) - fma(couplings[0], e[sxx], couplings[1] * e[syy]), e[szz]);
    }
    Lost<V> lost;
    stiffness.apply(e, g, lost);
    if constexpr (kCanBeWide) {
      if (is_wide(cell)) {
        relax<true>(cell, owns, lost, g);
      } else {
        relax<false>(cell, owns, lost, g);
      }
    } else if constexpr (kMechanisms > 0) {
      relax<false>(cell, owns, lost, g);
    }
    if (!cell.at_surface()) return;
    if constexpr (kMechanisms > 0) {
      stiffness.find_couplings(couplings);
      g[sxx] = first_lanes(1, g[sxx] - couplings[0] * g[szz], g[sxx]);
      g[syy] = first_lanes(1, g[syy] - couplings[1] * g[szz], g[syy]);
    }
    g[szz] = g[szz].between(1, V::kCount);
  }

 private:
  template <int kNear>
  static STARQUAKE_KERNEL bool is_wide(const Levels<V, kNear>& cell) {
    return kCanBeWide && cell.update.layout.inner.arrays == 2 * elastic::kWideWords;
  }

  /// A mechanism's weight over the loss 1 / Q, with the trapezoidal rule's factor.
  static STARQUAKE_KERNEL V weight(const float* coefficients, V loss) {
    const float* c = coefficients + elastic::first_weight;
    return fma(fma(V::splat(c[2]), loss, V::splat(c[1])), loss, V::splat(c[0]));
  }

  /// Rounded to nearest, a slow mechanism's memory would never change. Where it is rounded up goes
  /// round by irrational turns with the step and the place, so that errors cancel soon.
  template <int kNear>
  static STARQUAKE_KERNEL V dither(const Levels<V, kNear>& cell, unsigned x, unsigned y) {
    constexpr unsigned kPerLevel = 0x6A09E667U;
    return V::with_bits(static_cast<unsigned>(cell.update.step) * 0x9E3779B9U + x * 0xBB67AE85U +
                            y * 0x510E527FU + static_cast<unsigned>(cell.k) * kPerLevel,
                        kPerLevel)
        .template bits_moved<-23>();
  }

  template <bool kWide, int kNear>
  STARQUAKE_KERNEL void relax(const Levels<V, kNear>& cell, bool owns, const Lost<V>& lost,
                              V (&g)[elastic::stresses]) const {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    const Layout& layout = cell.update.layout;
    const auto x = static_cast<unsigned>(cell.i - layout.axes[0].first);
    const auto y = static_cast<unsigned>(cell.j - layout.axes[1].first);
    const V noise = dither(cell, x, y);
    // A mechanism's words are loaded during the one before. All at once would not fit in a GPU's
    // registers.
    constexpr int kCount = kWide ? int{stresses} : kMechanismWords;
    V words[kCount];
    STARQUAKE_UNROLL
    for (int n = 0; n < kCount; ++n)
      words[n] = n < kMechanismWords ? first_words[n % kMechanismWords]
                                     : V::load(cell.in_memory(n, false));
    STARQUAKE_UNROLL
    for (int l = 0; l < kMechanisms; ++l) {
      float c[stiffening + 1];
      STARQUAKE_UNROLL
      for (int n = 0; n <= stiffening; ++n) {
        const auto& of = layout.coefficients.of;
        c[n] = kMechanisms == 1 && (x + y) % 2 == 1 ? of[1][n] : of[l][n];
      }
      const V of_shape = weight(c, lost.shear);
      const V of_volume = weight(c, lost.pressure) * lost.of_volume;
      V memory[stresses];
      if constexpr (!kWide) unpack_memory(words, memory);
      STARQUAKE_UNROLL
      for (int n = 0; n < kCount; ++n) {
        if (kWide) memory[n] = words[n];
        if (l + 1 < kMechanisms) words[n] = V::load(cell.in_memory((l + 1) * kCount + n, false));
      }
      STARQUAKE_UNROLL
      for (int n = 0; n < stresses; ++n) {
        const V before = memory[n];
        const V drive = n == sxx || n == syy || n == szz
                            ? fma(of_shape, lost.of_shape[n], of_volume)
                            : weight(c, lost.own[n]) * lost.of_shape[n];
        memory[n] = fma(V::splat(c[decay]), before, drive);
        g[n] = g[n] - (before + memory[n]);
        if constexpr (kMechanisms == 1) g[n] = fma(V::splat(c[stiffening]), drive, g[n]);
      }
      if (owns) keep<kWide>(cell, l, memory, noise);
    }
  }

  template <bool kWide, int kNear>
  static STARQUAKE_KERNEL void keep(const Levels<V, kNear>& cell, int mechanism,
                                    const V (&memory)[elastic::stresses], V noise) {
    constexpr int kCount = kWide ? int{elastic::stresses} : elastic::kMechanismWords;
    V packed[elastic::kMechanismWords];
    if constexpr (!kWide) pack_memory(memory, noise, packed);
    STARQUAKE_UNROLL
    for (int n = 0; n < kCount; ++n)
      cell.store((kWide ? &memory[0] : &packed[0])[n],
                 cell.in_memory(mechanism * kCount + n, true));
  }
};

/// Whether the columns own the memory variables at an index along an axis. Those at a block's side
/// also own its copies of the neighbour's, which thus never travel.
STARQUAKE_KERNEL bool owns_index(const Layout& layout, const Rect& columns, int axis, int index) {
  const int begin = axis == 0 ? columns.i0 : columns.j0;
  const int end = axis == 0 ? columns.i1 : columns.j1;
  return (index >= begin || begin == 0) && (index < end || end == layout.size(axis));
}

}  // namespace starquake::STARQUAKE_TARGET
