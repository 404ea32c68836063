// The two stages of a solid whose levels follow the ground. Include it after slide-inl.hpp.
//
// A cell's values are its stresses' rates times the zone's thickness there, and the buoyancy has
// the inverse of that.

namespace starquake::STARQUAKE_TARGET {

template <elastic::Storage kStorage, int kMechanisms, class V>
struct CurvedSolid {
  static constexpr int kKind = near_sides | in_curved_solid;
  static constexpr int kValues = elastic::stresses;
  using Input = elastic::Surroundings;

  /// A velocity's difference along x or y, and its mean there times the tilt.
  struct Term {
    V slope;
    V mean;
  };

  /// The kept rows of the strains that have a difference along x or y are in the order of the
  /// stresses. Their means lie so many rows further on.
  static constexpr int kMeans = elastic::kKeptRows / 2;
  static STARQUAKE_KERNEL constexpr int row_of(int stress) {
    return stress == elastic::sxx ? int{elastic::szz} : stress;
  }
  static STARQUAKE_KERNEL constexpr CellPlace place_of(int stress) {
    return stress == elastic::sxy   ? before_in_both
           : stress == elastic::sxz ? before_in_x
           : stress == elastic::syz ? before_in_y
                                    : at_node;
  }

  template <class Column>
  static STARQUAKE_KERNEL void find_cells(const Column& column, bool owns, float* values,
                                          std::ptrdiff_t stride) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    const ColumnShape shape = column.update.shape_of(column.i, column.j);
    column.each([&](const auto& cell, const auto& v) STARQUAKE_LAMBDA {
      const auto term = [&](int stress, int c, int axis) STARQUAKE_LAMBDA {
        const Four<V> four(v, c, axis, -2, stress == sxy ? -1 : 0);
        const float stretch = cell.stretch(axis, c != axis, c != axis ? -1 : 0);
        return Term{V::splat(stretch) * four.slope(cell),
                    V::splat(stretch * shape.at[place_of(stress)].tilts[axis]) * four.mean()};
      };
      const auto keep = [&](int stress, const Term& sum) STARQUAKE_LAMBDA {
        sum.slope.keep(column.row(row_of(stress)) + cell.k);
        sum.mean.keep(column.row(kMeans + row_of(stress)) + cell.k);
      };
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) V::announce(v(c, 1, c == vy ? -1 : 0).here);
      Cell<kStorage, kMechanisms, V>::announce(cell);
      keep(sxx, term(sxx, vx, 0));
      keep(syy, term(syy, vy, 1));
      keep(sxz, term(sxz, vz, 0));
      keep(syz, term(syz, vz, 1));
      const Term along_x = term(sxy, vy, 0);
      const Term along_y = term(sxy, vx, 1);
      keep(sxy, {along_x.slope + along_y.slope, along_x.mean + along_y.mean});
    });
    column.meet();
    column.each([&](const auto& cell, const auto& v) STARQUAKE_LAMBDA {
      const decltype(v(0, 0, 0)) columns[3] = {v(vx, -1, 0), v(vy, 0, -1), v(vz, 0, 0)};
      V slopes[3];
      down<true>(cell, columns, slopes);
      V e[stresses];
      STARQUAKE_UNROLL
      for (int n = 0; n < stresses; ++n) {
        const bool half = n == sxz || n == syz;
        V along_z = V::splat(0);
        if (half || n == szz)
          along_z = V::splat(shape.at[place_of(n)].inverse) * slopes[n == sxz ? vx
                                                                     : half   ? vy
                                                                              : vz];
        if (n == szz) {
          e[n] = cell.z_stretch(false) * along_z;
          continue;
        }
        along_z = along_z -
                  tilt_share(cell, half) * slide<false>(cell, column.row(kMeans + row_of(n)), half);
        e[n] = fma(cell.z_stretch(half), along_z, V::load(column.row(row_of(n)) + cell.k));
      }
      Cell<kStorage, kMechanisms, V> own;
      own.load(cell);
      V g[stresses];
      own.find_rates(cell, owns, e, g);
      STARQUAKE_UNROLL
      for (int n = 0; n < stresses; ++n)
        cell.store(V::splat(shape.at[place_of(n)].thickness) * g[n], values + n * stride + cell.k);
    });
  }

  /// That whose difference along an axis drives a component.
  static STARQUAKE_KERNEL constexpr int stress_of(int c, int axis) {
    return c == axis ? normal_stress(c) : shear_stress(3 - c - axis);
  }

  template <class Column>
  static STARQUAKE_KERNEL void advance(const Column& column, const Input& /*velocity*/) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    const Update& update = column.update;
    float stretches[3][2];
    float tilts[3][2][4];
    float inverses[3];
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      STARQUAKE_UNROLL
      for (int axis = 0; axis < 2; ++axis) {
        stretches[c][axis] = stretch_at(update, axis, c == axis, axis == 0 ? column.i : column.j);
        weigh_tilts(update, column.i + (c == vx ? axis : 0), column.j + (c == vy ? 1 - axis : 0),
                    axis, place_of(stress_of(c, axis)), false, stretches[c][axis], tilts[c][axis]);
      }
      inverses[c] = update.shape_of(column.i + (c == vx ? 1 : 0), column.j + (c == vy ? 1 : 0))
                        .at[place_of(stress_of(c, 2))]
                        .inverse;
    }
    column.each([&](const auto& levels, const auto& g) STARQUAKE_LAMBDA {
      Mass<kStorage, V>::announce(levels);
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) {
        V::announce(levels.in_state(c));
        const Four<V> x(g, stress_of(c, 0), 0, -1, c == vy ? 1 : 0);
        const Four<V> y(g, stress_of(c, 1), 1, -1, c == vx ? 1 : 0);
        fma(V::splat(stretches[c][0]), x.slope(levels), V::splat(stretches[c][1]) * y.slope(levels))
            .keep(column.row(c) + levels.k);
        (tilt_share(levels, c == vz) * (x.weighted(tilts[c][0]) + y.weighted(tilts[c][1])))
            .keep(column.row(kMeans + c) + levels.k);
      }
    });
    column.meet();
    column.each([&](const auto& levels, const auto& g) STARQUAKE_LAMBDA {
      const decltype(g(0, 0, 0)) columns[3] = {g(sxz, 1, 0), g(syz, 0, 1), g(szz, 0, 0)};
      V divergence[3];
      down<false>(levels, columns, divergence);
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) {
        const V along_z = V::splat(inverses[c]) * divergence[c] -
                          slide<true>(levels, column.row(kMeans + c), c == vz);
        divergence[c] = fma(levels.z_stretch(c == vz), along_z, V::load(column.row(c) + levels.k));
      }
      load_and_leap<kStorage>(levels, divergence);
    });
  }
};

}  // namespace starquake::STARQUAKE_TARGET
