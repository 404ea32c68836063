// A solid's material at a column's levels, for each way of storing it. Include it after
// levels-inl.hpp.
//
// The structs hold what has been loaded and nothing else, so that a GPU can ask for it long before
// it is used. Below the last level they may hold anything finite: no strain lies there, but for the
// spring of an open bottom, whose compliance drowns any other.

namespace starquake::STARQUAKE_TARGET {

/// What Q takes from a cell's stress rates, but for each mechanism's weights w(1 / Q). From a
/// normal one that is w(shear) of_shape + w(pressure) of_volume, and from a shear one w(own)
/// of_shape.
template <class V>
struct Lost {
  V of_shape[elastic::stresses];
  V of_volume;
  V pressure;
  V shear;
  V own[elastic::stresses];  // of the shear stresses only
};

template <elastic::Storage kStorage, bool kLossy, class V>
struct Stiffness;
template <elastic::Storage kStorage, class V>
struct Mass;

/// An array at the nodes around a cell's shear stresses.
template <class V>
struct Around {
  V own, x, y, xy, below, x_below, y_below;

  template <int kNear>
  STARQUAKE_KERNEL void load(const Levels<V, kNear>& cell, int array) {
    own = cell.medium(array);
    x = cell.medium(array, -1, 0);
    y = cell.medium(array, 0, -1);
    xy = cell.medium(array, -1, -1);
    below = V::template load_shifted<1>(cell.in_medium(array));
    x_below = V::template load_shifted<1>(cell.in_medium(array, -1, 0));
    y_below = V::template load_shifted<1>(cell.in_medium(array, 0, -1));
  }

  [[nodiscard]] STARQUAKE_KERNEL V sum(int stress) const {
    if (stress == elastic::sxy) return (xy + x) + (y + own);
    return (stress == elastic::sxz ? x + x_below : y + y_below) + (own + below);
  }
};

/// The nth of the normal stresses, and of the shear stresses as Voigt numbers them.
STARQUAKE_KERNEL constexpr int normal_stress(int n) {
  return n == 0 ? elastic::sxx : n == 1 ? elastic::syy : elastic::szz;
}
STARQUAKE_KERNEL constexpr int shear_stress(int n) {
  return n == 0 ? elastic::syz : n == 1 ? elastic::sxz : elastic::sxy;
}

template <bool kLossy, class V>
struct Stiffness<elastic::Storage::nodes, kLossy, V> {
  V lambda;
  Around<V> compliance;
  V pressure_loss;
  Around<V> shear_loss;

  template <int kNear>
  STARQUAKE_KERNEL void load(const Levels<V, kNear>& cell) {
    lambda = cell.medium(elastic::lambda);
    compliance.load(cell, elastic::quarter_compliance);
    if constexpr (kLossy) {
      pressure_loss = cell.medium(elastic::pressure_loss);
      shear_loss.load(cell, elastic::shear_loss);
    }
  }

  [[nodiscard]] STARQUAKE_KERNEL V twice_mu() const {
    return reciprocal(compliance.own + compliance.own);
  }

  /// c13 / c33 and c23 / c33
  STARQUAKE_KERNEL void find_couplings(V (&couplings)[2]) const {
    couplings[0] = couplings[1] = lambda * reciprocal(lambda + twice_mu());
  }

  STARQUAKE_KERNEL void apply(const V (&e)[elastic::stresses], V (&g)[elastic::stresses],
                              Lost<V>& lost) const {
    const V rigidity = twice_mu();
    const V trace = e[elastic::sxx] + e[elastic::syy] + e[elastic::szz];
    STARQUAKE_UNROLL
    for (int n = 0; n < 3; ++n) {
      const int normal = normal_stress(n);
      const int shear = shear_stress(n);
      const V mu = reciprocal(compliance.sum(shear));
      g[normal] = fma(rigidity, e[normal], lambda * trace);
      g[shear] = mu * e[shear];
      if constexpr (kLossy) {
        lost.shear = shear_loss.own * (rigidity + rigidity);
        lost.of_shape[normal] = (lost.shear * rigidity) * (e[normal] - trace);
        lost.own[shear] = shear_loss.sum(shear) * mu;
        lost.of_shape[shear] = lost.own[shear] * g[shear];
      }
    }
    if constexpr (kLossy) {
      lost.pressure = pressure_loss;
      lost.of_volume = pressure_loss * (lambda + rigidity) * trace;
    }
  }
};

template <bool kLossy, class V>
struct Stiffness<elastic::Storage::cells, kLossy, V> {
  V moduli[elastic::moduli];
  V losses[elastic::moduli];
  V pressure_loss;
  V shear_loss;

  template <int kNear>
  STARQUAKE_KERNEL void load(const Levels<V, kNear>& cell) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the moduli's names
    STARQUAKE_UNROLL
    for (int n = 0; n < elastic::moduli; ++n) {
      const int di = n == c55 || n == c66 ? -1 : 0;
      const int dj = n == c44 || n == c66 ? -1 : 0;
      moduli[n] = cell.medium(first_modulus + n, di, dj);
      if constexpr (kLossy) losses[n] = cell.medium(first_loss + n, di, dj);
    }
    if constexpr (kLossy) {
      pressure_loss = cell.medium(cell_pressure_loss);
      shear_loss = cell.medium(cell_shear_loss);
    }
  }

  STARQUAKE_KERNEL void find_couplings(V (&couplings)[2]) const {
    const V inverse = reciprocal(moduli[elastic::c33]);
    couplings[0] = moduli[elastic::c13] * inverse;
    couplings[1] = moduli[elastic::c23] * inverse;
  }

  static STARQUAKE_KERNEL void multiply(const V (&c)[elastic::moduli],
                                        const V (&e)[elastic::stresses],
                                        V (&g)[elastic::stresses]) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the moduli's names
    g[sxx] = fma(c[c11], e[sxx], fma(c[c12], e[syy], c[c13] * e[szz]));
    g[syy] = fma(c[c22], e[syy], fma(c[c12], e[sxx], c[c23] * e[szz]));
    g[szz] = fma(c[c33], e[szz], fma(c[c13], e[sxx], c[c23] * e[syy]));
    STARQUAKE_UNROLL
    for (int n = 0; n < 3; ++n) g[shear_stress(n)] = c[c44 + n] * e[shear_stress(n)];
  }

  /// The losses between normal stresses mix Qs with Qp, whose part is the same in all six.
  STARQUAKE_KERNEL void apply(const V (&e)[elastic::stresses], V (&g)[elastic::stresses],
                              Lost<V>& lost) const {
    multiply(moduli, e, g);
    if constexpr (kLossy) {
      multiply(losses, e, lost.of_shape);
      lost.pressure = pressure_loss;
      lost.shear = shear_loss;
      lost.of_volume = losses[elastic::c33] * (e[elastic::sxx] + e[elastic::syy] + e[elastic::szz]);
      STARQUAKE_UNROLL
      for (int n = 0; n < 3; ++n) {
        lost.of_shape[normal_stress(n)] = lost.of_shape[normal_stress(n)] - lost.of_volume;
        lost.own[shear_stress(n)] = losses[elastic::c44 + n] * reciprocal(moduli[elastic::c44 + n]);
      }
    }
  }
};

template <class V>
struct Mass<elastic::Storage::nodes, V> {
  V own;
  V next[3];

  template <int kNear>
  STARQUAKE_KERNEL void load(const Levels<V, kNear>& levels) {
    own = levels.medium(elastic::half_density);
    next[0] = levels.medium(elastic::half_density, 1, 0);
    next[1] = levels.medium(elastic::half_density, 0, 1);
    next[2] = V::template load_shifted<1>(levels.in_medium(elastic::half_density));
  }

  template <int kNear>
  static STARQUAKE_KERNEL void announce(const Levels<V, kNear>& levels) {
    V::announce(levels.in_medium(elastic::half_density, 1, 0));
  }

  [[nodiscard]] STARQUAKE_KERNEL V buoyancy(int c) const { return reciprocal(own + next[c]); }
};

template <class V>
struct Mass<elastic::Storage::cells, V> {
  V stored[3];

  template <int kNear>
  STARQUAKE_KERNEL void load(const Levels<V, kNear>& levels) {
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) stored[c] = levels.medium(elastic::first_buoyancy + c);
  }

  template <int kNear>
  static STARQUAKE_KERNEL void announce(const Levels<V, kNear>& levels) {
    if (levels.steady.medium.arrays == 0) return;
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) V::announce(levels.in_medium(elastic::first_buoyancy + c));
  }

  [[nodiscard]] STARQUAKE_KERNEL V buoyancy(int c) const { return stored[c]; }
};

}  // namespace starquake::STARQUAKE_TARGET
