// The two stages of a solid whose levels follow the ground. Include it after slide-inl.hpp.
//
// A cell's values are its stresses' rates times the zone's thickness there, and the buoyancy has
// the inverse of that.

namespace starquake::STARQUAKE_TARGET {

template <elastic::Storage kStorage, int kMechanisms, class V>
struct CurvedSolid {
  static constexpr int kKind = near_sides | in_curved_solid;
  static constexpr elastic::StageCounts kCounts = elastic::kSolidStages;
  using Input = elastic::Surroundings;
  using ForCells = Cell<kStorage, kMechanisms, V>;
  using ForAdvance = Leaping<kStorage, V>;

  /// A velocity's difference along x or y, and its mean there times the tilt.
  struct Term {
    V slope;
    V mean;
  };

  /// The strains that have a difference along x or y are kept in the order of the stresses.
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
  static STARQUAKE_KERNEL void begin_cells(const Column& column) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    const ColumnShape shape = column.shape(0, 0);
    column.each([&](const auto& cell, const auto& v) STARQUAKE_LAMBDA {
      const auto term = [&](int stress, int c, int axis) STARQUAKE_LAMBDA {
        const Four<V> four(v, c, axis, -2, stress == sxy ? -1 : 0);
        const float stretch = cell.stretch(axis, c != axis, c != axis ? -1 : 0);
        return Term{V::splat(stretch) * four.slope(cell),
                    V::splat(stretch * shape.at[place_of(stress)].tilts[axis]) * four.mean()};
      };
      const auto keep = [&](int stress, const Term& sum) STARQUAKE_LAMBDA {
        column.hold(row_of(stress), cell, sum.slope);
        column.keep(row_of(stress), cell, sum.mean);
      };
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) v(c, 1, c == vy ? -1 : 0).announce();
      if (!Column::kLoadsAhead || kMechanisms > 1) ForCells::announce(cell);
      keep(sxx, term(sxx, vx, 0));
      keep(syy, term(syy, vy, 1));
      keep(sxz, term(sxz, vz, 0));
      keep(syz, term(syz, vz, 1));
      const Term along_x = term(sxy, vy, 0);
      const Term along_y = term(sxy, vx, 1);
      keep(sxy, {along_x.slope + along_y.slope, along_x.mean + along_y.mean});
    });
  }

  template <class Column>
  static STARQUAKE_KERNEL void end_cells(const Column& column, bool owns) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    const ColumnShape shape = column.shape(0, 0);
    column.each([&](const auto& cell, const auto& v) STARQUAKE_LAMBDA {
      const decltype(v(0, 0, 0)) columns[3] = {v(vx, -1, 0), v(vy, 0, -1), v(vz, 0, 0)};
      V slopes[3];
      down<true>(cell, columns, slopes);
      V slides[kCounts.cell_means];
      slide<false, 1U << sxz | 1U << syz>(column, cell, slides);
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
        along_z = along_z - column.share(cell, half) * slides[row_of(n)];
        e[n] = fma(cell.z_stretch(half), along_z, column.held(row_of(n), cell));
      }
      V g[stresses];
      column.template loaded<ForCells>(cell).find_rates(cell, owns, e, g);
      STARQUAKE_UNROLL
      for (int n = 0; n < stresses; ++n)
        column.put(n, cell, V::splat(shape.at[place_of(n)].thickness) * g[n]);
    });
  }

  /// That whose difference along an axis drives a component.
  static STARQUAKE_KERNEL constexpr int stress_of(int c, int axis) {
    return c == axis ? normal_stress(c) : shear_stress(3 - c - axis);
  }

  template <class Column>
  static STARQUAKE_KERNEL void begin_advance(const Column& column) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    float stretches[3][2];
    float tilts[3][2][4];
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      STARQUAKE_UNROLL
      for (int axis = 0; axis < 2; ++axis) {
        stretches[c][axis] = column.stretch(axis, c == axis);
        weigh_tilts(column, axis, c == 1 - axis ? 1 : 0, place_of(stress_of(c, axis)), false,
                    stretches[c][axis], tilts[c][axis]);
      }
    }
    column.each([&](const auto& levels, const auto& g) STARQUAKE_LAMBDA {
      if (!Column::kLoadsAhead) Mass<kStorage, V>::announce(levels);
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) {
        if (!Column::kLoadsAhead) V::announce(levels.in_state(c));
        const Four<V> x(g, stress_of(c, 0), 0, -1, c == vy ? 1 : 0);
        const Four<V> y(g, stress_of(c, 1), 1, -1, c == vx ? 1 : 0);
        column.hold(c, levels,
                    fma(V::splat(stretches[c][0]), x.slope(levels),
                        V::splat(stretches[c][1]) * y.slope(levels)));
        column.keep(
            c, levels,
            column.share(levels, c == vz) * (x.weighted(tilts[c][0]) + y.weighted(tilts[c][1])));
      }
    });
  }

  template <class Column>
  static STARQUAKE_KERNEL void end_advance(const Column& column, const Input& /*velocity*/) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    const float inverses[3] = {column.shape(1, 0).at[before_in_x].inverse,
                               column.shape(0, 1).at[before_in_y].inverse,
                               column.shape(0, 0).at[at_node].inverse};
    column.each([&](const auto& levels, const auto& g) STARQUAKE_LAMBDA {
      const decltype(g(0, 0, 0)) columns[3] = {g(sxz, 1, 0), g(syz, 0, 1), g(szz, 0, 0)};
      V divergence[3];
      down<false>(levels, columns, divergence);
      V slides[3];
      slide<true, 1U << vz>(column, levels, slides);
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) {
        const V along_z = V::splat(inverses[c]) * divergence[c] - slides[c];
        divergence[c] = fma(levels.z_stretch(c == vz), along_z, column.held(c, levels));
      }
      const ForAdvance& own = column.template loaded<ForAdvance>(levels);
      leap(levels, own.mass, divergence, own.now, own.older);
    });
  }
};

}  // namespace starquake::STARQUAKE_TARGET
