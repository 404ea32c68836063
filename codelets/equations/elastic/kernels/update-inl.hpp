// The elastic velocity-stress equations as rules for staggered-inl.hpp, and included like it.

#include "codelets/equations/elastic/kernels/kernels.hpp"

namespace starquake::STARQUAKE_TARGET {

/// A gridded array one level down. The last level stands in for the one below the grid.
template <class V, int kNear>
STARQUAKE_KERNEL V level_below(const Levels<V, kNear>& levels, const float* here) {
  const V below = V::template load_shifted<1>(here);
  return levels.kBottom ? first_lanes(levels.valid() - 1, below, V::load(here)) : below;
}

/// rho dv/dt = div(sigma)
template <elastic::Storage kStorage>
struct VelocityRule {
  static constexpr bool kGridded = kStorage == elastic::Storage::gridded;
  static constexpr int kMediumArrays = elastic::medium_arrays(elastic::Rule::velocity, kStorage);
  static constexpr Memory kMemory = Memory::reads;
  using Elastic = VelocityRule;
  static constexpr int kFields = 3;
  static constexpr int kInnerFields = 0;

  template <class V>
  struct Buoyancy {
    V of[3];
  };

  static STARQUAKE_KERNEL constexpr FieldSet input() { return elastic::stress_fields(); }
  static STARQUAKE_KERNEL constexpr int input_field(int axis, int component) {
    if (axis == component)
      return axis == 0 ? elastic::sxx : axis == 1 ? elastic::syy : elastic::szz;
    const int third = 3 - axis - component;
    return third == 0 ? elastic::syz : third == 1 ? elastic::sxz : elastic::sxy;
  }
  static STARQUAKE_KERNEL constexpr bool forward(int axis, int component) {
    return axis == component;
  }
  static STARQUAKE_KERNEL constexpr bool half(int field, int axis) { return field == axis; }
  static STARQUAKE_KERNEL constexpr bool is_averaged(int /*array*/) { return kGridded; }

  template <class V, int kNear>
  static STARQUAKE_KERNEL Buoyancy<V> material(const Levels<V, kNear>& levels) {
    if constexpr (kGridded) {
      const float* here = levels.in_array(elastic::half_density, 0, 0);
      const V own = V::load(here);
      const V x = own + V::load(levels.in_array(elastic::half_density, 1, 0));
      const V y = own + V::load(levels.in_array(elastic::half_density, 0, 1));
      const V z = own + level_below(levels, here);
      // Division is slow, so one serves all three.
      const V xy = x * y;
      const V inverse = reciprocal(xy * z);
      const V inverse_xy = inverse * z;
      return {{inverse_xy * y, inverse_xy * x, inverse * xy}};
    } else if constexpr (kStorage == elastic::Storage::sharp) {
      return {{levels.array(0), levels.array(1), levels.array(2)}};
    } else {
      const V node = levels.table(elastic::node_buoyancy);
      return {{node, node, levels.table(elastic::half_buoyancy)}};
    }
  }

  template <class V>
  static STARQUAKE_KERNEL void apply(const Buoyancy<V>& buoyancy, const V (&d)[3][3],
                                     V (&velocity)[kFields]) {
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      velocity[c] = fma(buoyancy.of[c], d[0][c] + d[1][c] + d[2][c], velocity[c]);
    }
  }
};

/// dsigma/dt = C : grad(v)
template <elastic::Storage kStorage>
struct StressRule {
  static constexpr bool kGridded = kStorage == elastic::Storage::gridded;
  static constexpr int kMediumArrays = elastic::medium_arrays(elastic::Rule::stress, kStorage);
  static constexpr Memory kMemory = Memory::shares;
  using Elastic = StressRule;  // the rule without attenuation
  static constexpr int kFields = 6;
  static constexpr int kInnerFields = 0;

  template <class V>
  struct Stiffness {
    V c11, c12, c13, c22, c23, c33, c44, c55, c66;
  };

  static STARQUAKE_KERNEL constexpr FieldSet input() { return elastic::velocity_fields(); }
  static STARQUAKE_KERNEL constexpr int input_field(int /*axis*/, int component) {
    return component;
  }
  static STARQUAKE_KERNEL constexpr bool forward(int axis, int component) {
    return axis != component;
  }
  static STARQUAKE_KERNEL constexpr bool half(int field, int axis) {
    return (field == elastic::sxy && axis != 2) || (field == elastic::sxz && axis != 1) ||
           (field == elastic::syz && axis != 0);
  }
  static STARQUAKE_KERNEL constexpr bool is_averaged(int array) {
    return kGridded && (array == elastic::quarter_compliance || array == elastic::shear_loss);
  }
  /// That of the wave which moves a component and runs along an axis.
  template <class V>
  static STARQUAKE_KERNEL V modulus(const Stiffness<V>& c, int axis, int component) {
    if (axis == component) return axis == 0 ? c.c11 : axis == 1 ? c.c22 : c.c33;
    const int third = 3 - axis - component;
    return third == 0 ? c.c44 : third == 1 ? c.c55 : c.c66;
  }

  /// An array at the node, and summed over the four nodes around each shear stress.
  template <class V>
  struct Around {
    V own, yz, xz, xy;
  };

  template <class V, int kNear>
  static STARQUAKE_KERNEL Around<V> around(const Levels<V, kNear>& levels, int array) {
    const float* here = levels.in_array(array, 0, 0);
    const float* next_x = levels.in_array(array, 1, 0);
    const float* next_y = levels.in_array(array, 0, 1);
    const float* next_xy = levels.in_array(array, 1, 1);
    const V own = V::load(here);
    const V own_and_below = own + level_below(levels, here);
    return {own, own_and_below + (V::load(next_y) + level_below(levels, next_y)),
            own_and_below + (V::load(next_x) + level_below(levels, next_x)),
            (own + V::load(next_x)) + (V::load(next_y) + V::load(next_xy))};
  }

  template <class V, int kNear>
  static STARQUAKE_KERNEL void from_arrays(const Levels<V, kNear>& levels, Stiffness<V>& c) {
    const V lambda = levels.array(elastic::lambda);
    const auto [own, yz, xz, xy] = around(levels, elastic::quarter_compliance);
    // One division serves all four. Each factor is near 1e-7, and their product far from underflow.
    const V first_pair = own * xy;
    const V second_pair = yz * xz;
    const V inverse = reciprocal(first_pair * second_pair);
    const V inverse_first = inverse * second_pair;
    const V inverse_second = inverse * first_pair;
    c.c11 = fma(V::splat(0.5F), inverse_first * xy, lambda);
    c.c12 = c.c13 = c.c23 = lambda;
    c.c22 = c.c33 = c.c11;
    c.c44 = inverse_second * xz;
    c.c55 = inverse_second * yz;
    c.c66 = inverse_first * own;
  }

  template <class V, int kNear>
  static STARQUAKE_KERNEL void from_tables(const Levels<V, kNear>& levels, int first,
                                           Stiffness<V>& c) {
    c.c11 = c.c22 = levels.table(first + elastic::c11);
    c.c12 = levels.table(first + elastic::c12);
    c.c13 = c.c23 = levels.table(first + elastic::c13);
    c.c33 = levels.table(first + elastic::c33);
    c.c44 = c.c55 = levels.table(first + elastic::c44);
    c.c66 = levels.table(first + elastic::c66);
  }

  template <class V, int kNear>
  static STARQUAKE_KERNEL void from_cells(const Levels<V, kNear>& levels, int first,
                                          Stiffness<V>& c) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the moduli's names
    const auto at = [&](int modulus) { return levels.array(first + modulus); };
    c = {at(c11), at(c12), at(c13), at(c22), at(c23), at(c33), at(c44), at(c55), at(c66)};
  }

  template <class V, int kNear>
  static STARQUAKE_KERNEL Stiffness<V> material(const Levels<V, kNear>& levels) {
    return under_surface(levels, stiffness(levels));
  }

  template <class V, int kNear>
  static STARQUAKE_KERNEL Stiffness<V> stiffness(const Levels<V, kNear>& levels) {
    Stiffness<V> c;
    if constexpr (kGridded) {
      from_arrays(levels, c);
    } else if constexpr (kStorage == elastic::Storage::sharp) {
      from_cells(levels, 0, c);
    } else {
      from_tables(levels, 0, c);
    }
    return c;
  }

  template <class V, int kNear>
  static STARQUAKE_KERNEL Stiffness<V> under_surface(const Levels<V, kNear>& levels,
                                                     Stiffness<V> c) {
    if (levels.at_top() && levels.update.layout.free_surface) {
      // szz = 0 fixes the vertical strain at the top node, which leaves plane stress.
      const V inverse = reciprocal(c.c33);
      const auto shed = [&](V a, V b) { return (a * (b * inverse)).between(0, 1); };
      c.c11 = c.c11 - shed(c.c13, c.c13);
      c.c12 = c.c12 - shed(c.c13, c.c23);
      c.c22 = c.c22 - shed(c.c23, c.c23);
      c.c13 = c.c13.between(1, V::kCount);
      c.c23 = c.c23.between(1, V::kCount);
      c.c33 = c.c33.between(1, V::kCount);
    }
    return c;
  }

  /// The normal stress along an axis that the normal strains give.
  template <class V>
  static STARQUAKE_KERNEL V normal(const Stiffness<V>& c, int axis, V exx, V eyy, V ezz) {
    if (axis == 0) return fma(c.c11, exx, fma(c.c12, eyy, c.c13 * ezz));
    if (axis == 1) return fma(c.c22, eyy, fma(c.c12, exx, c.c23 * ezz));
    return fma(c.c33, ezz, fma(c.c13, exx, c.c23 * eyy));
  }

  template <class V>
  static STARQUAKE_KERNEL void apply(const Stiffness<V>& c, const V (&d)[3][3], V (&s)[kFields]) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    s[sxx] = s[sxx] + normal(c, 0, d[0][vx], d[1][vy], d[2][vz]);
    s[syy] = s[syy] + normal(c, 1, d[0][vx], d[1][vy], d[2][vz]);
    s[szz] = s[szz] + normal(c, 2, d[0][vx], d[1][vy], d[2][vz]);
    s[syz] = fma(c.c44, d[1][vz] + d[2][vy], s[syz]);
    s[sxz] = fma(c.c55, d[0][vz] + d[2][vx], s[sxz]);
    s[sxy] = fma(c.c66, d[0][vy] + d[1][vx], s[sxy]);
  }
};

}  // namespace starquake::STARQUAKE_TARGET
