// The elastic velocity-stress equations as rules for staggered-inl.hpp, and included like it.

#include "codelets/kernels/elastic.hpp"

namespace starquake::STARQUAKE_TARGET {

/// A gridded array one level down. The last level stands in for the one below the grid.
template <class V, bool kEdge>
STARQUAKE_KERNEL V level_below(const Levels<V, kEdge>& levels, const float* here) {
  const V below = V::template load_shifted<1>(here);
  return kEdge ? first_lanes(levels.valid() - 1, below, V::load(here)) : below;
}

template <bool kGridded, int kArrays>
struct MediumRule {
  static constexpr int kMediumArrays = kGridded ? kArrays : 0;

  static STARQUAKE_KERNEL const float* medium(const Update& update, int i, int j) {
    return update.layout.medium.in(update.constants) +
           elastic::gridded_column(update.layout, kMediumArrays, i, j);
  }
  /// The distance in floats to the next column of a gridded medium along x or y.
  static STARQUAKE_KERNEL std::ptrdiff_t next(const Layout& layout, int axis) {
    return elastic::gridded_column(layout, kMediumArrays, 1 - axis, axis);
  }
};

/// rho dv/dt = div(sigma)
template <bool kGridded>
struct VelocityRule : MediumRule<kGridded, elastic::velocity_arrays> {
  static constexpr int kFields = 3;

  template <class V>
  struct Buoyancy {
    V of[3];
  };

  static STARQUAKE_KERNEL constexpr FieldSet input() { return elastic::stress_fields(); }
  static STARQUAKE_KERNEL constexpr int input_field(int axis, int component) {
    if (axis == component) return axis == 0 ? elastic::sxx : axis == 1 ? elastic::syy : elastic::szz;
    const int third = 3 - axis - component;
    return third == 0 ? elastic::syz : third == 1 ? elastic::sxz : elastic::sxy;
  }
  static STARQUAKE_KERNEL constexpr bool forward(int axis, int component) {
    return axis == component;
  }
  static STARQUAKE_KERNEL constexpr bool half(int field, int axis) { return field == axis; }

  template <class V, bool kEdge>
  static STARQUAKE_KERNEL Buoyancy<V> material(const Levels<V, kEdge>& levels) {
    const float* medium = levels.column.medium;
    if constexpr (kGridded) {
      const Layout& layout = levels.update.layout;
      const float* here = medium + levels.at(elastic::half_density);
      const V own = V::load(here);
      const V x = own + V::load(here + VelocityRule::next(layout, 0));
      const V y = own + V::load(here + VelocityRule::next(layout, 1));
      const V z = own + level_below(levels, here);
      return {{reciprocal(x), reciprocal(y), reciprocal(z)}};
    } else {
      const V node = V::load(medium + levels.at(elastic::node_buoyancy));
      return {{node, node, V::load(medium + levels.at(elastic::half_buoyancy))}};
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
template <bool kGridded>
struct StressRule : MediumRule<kGridded, elastic::stress_arrays> {
  static constexpr int kFields = 6;

  template <class V>
  struct Stiffness {
    V c11, c12, c13, c33, c44, c55, c66;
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

  template <class V, bool kEdge>
  static STARQUAKE_KERNEL Stiffness<V> from_arrays(const Levels<V, kEdge>& levels) {
    const float* here = levels.column.medium + levels.at(elastic::quarter_compliance);
    const float* next_x = here + StressRule::next(levels.update.layout, 0);
    const float* next_y = here + StressRule::next(levels.update.layout, 1);
    const V lambda = V::load(levels.column.medium + levels.at(elastic::lambda));
    const V own = V::load(here);
    const V own_and_below = own + level_below(levels, here);
    const V yz = own_and_below + (V::load(next_y) + level_below(levels, next_y));
    const V xz = own_and_below + (V::load(next_x) + level_below(levels, next_x));
    const V xy = (own + V::load(next_x)) +
                 (V::load(next_y) + V::load(next_x + StressRule::next(levels.update.layout, 1)));
    const V p_modulus = fma(V::splat(0.5F), reciprocal(own), lambda);
    return {p_modulus, lambda, lambda, p_modulus, reciprocal(yz), reciprocal(xz), reciprocal(xy)};
  }

  template <class V, bool kEdge>
  static STARQUAKE_KERNEL Stiffness<V> from_tables(const Levels<V, kEdge>& levels) {
    const float* tables = levels.column.medium;
    const V c44 = V::load(tables + levels.at(elastic::c44));
    return {V::load(tables + levels.at(elastic::c11)),
            V::load(tables + levels.at(elastic::c12)),
            V::load(tables + levels.at(elastic::c13)),
            V::load(tables + levels.at(elastic::c33)),
            c44,
            c44,
            V::load(tables + levels.at(elastic::c66))};
  }

  template <class V, bool kEdge>
  static STARQUAKE_KERNEL Stiffness<V> material(const Levels<V, kEdge>& levels) {
    Stiffness<V> c = kGridded ? from_arrays(levels) : from_tables(levels);
    if (levels.at_top() && levels.update.layout.free_surface) {
      // szz = 0 fixes the vertical strain at the top node, which leaves plane stress.
      const V shed = (c.c13 * (c.c13 * reciprocal(c.c33))).between(0, 1);
      c.c11 = c.c11 - shed;
      c.c12 = c.c12 - shed;
      c.c13 = c.c13.between(1, V::kCount);
      c.c33 = c.c33.between(1, V::kCount);
    }
    return c;
  }

  template <class V>
  static STARQUAKE_KERNEL void apply(const Stiffness<V>& c, const V (&d)[3][3], V (&s)[kFields]) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    const V exx = d[0][vx];
    const V eyy = d[1][vy];
    const V ezz = d[2][vz];
    const V from_ezz = c.c13 * ezz;
    s[sxx] = s[sxx] + fma(c.c11, exx, fma(c.c12, eyy, from_ezz));
    s[syy] = s[syy] + fma(c.c11, eyy, fma(c.c12, exx, from_ezz));
    s[szz] = s[szz] + fma(c.c13, exx + eyy, c.c33 * ezz);
    s[syz] = fma(c.c44, d[1][vz] + d[2][vy], s[syz]);
    s[sxz] = fma(c.c55, d[0][vz] + d[2][vx], s[sxz]);
    s[sxy] = fma(c.c66, d[0][vy] + d[1][vx], s[sxy]);
  }
};

}  // namespace starquake::STARQUAKE_TARGET
