// The two stages of the water; floor.hpp tells what it keeps. Include it after slide-inl.hpp and
// filter-inl.hpp.
//
// A cell's fluxes are times the zone's thickness there, and the stiffness has the inverse of that.

namespace starquake::STARQUAKE_TARGET {

template <class V>
struct Water {
  static constexpr int kKind = near_sides | in_water;
  static constexpr elastic::StageCounts kCounts = elastic::kWaterStages;
  using Input = elastic::SurroundingsOf<elastic::kWaterFields>;

  struct ForCells {
    V buoyancies[3];

    template <int kNear>
    STARQUAKE_KERNEL void load(const Levels<V, kNear>& cell) {
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) buoyancies[c] = cell.medium(c, c == 0 ? -1 : 0, c == 1 ? -1 : 0);
    }
  };

  struct ForAdvance {
    V stiffness;
    V now[elastic::kPressure + 1];
    V older_pressure;

    template <int kNear>
    STARQUAKE_KERNEL void load(const Levels<V, kNear>& levels) {
      stiffness = levels.medium(elastic::kPressure);
      STARQUAKE_UNROLL
      for (int n = 0; n <= elastic::kPressure; ++n) now[n] = V::load(levels.in_newer(n));
      older_pressure = V::load(levels.in_state(elastic::kPressure));
    }
  };

  static STARQUAKE_KERNEL bool is_tilted(const Update& update) {
    return update.layout.coefficients.of[0][elastic::is_tilted] != 0;
  }

  template <class Column>
  static STARQUAKE_KERNEL void begin_cells(const Column& column) {
    const bool tilts = is_tilted(column.update);
    column.each([&](const auto& cell, const auto& p) STARQUAKE_LAMBDA {
      p(elastic::kPressure, 1, 0).announce();
      STARQUAKE_UNROLL
      for (int axis = 0; axis < 2; ++axis) {
        const Four<V> four(p, elastic::kPressure, axis, -2, 0);
        column.hold(axis, cell, four.slope(cell));
        if (tilts) column.keep(axis, cell, four.mean());
      }
    });
  }

  template <class Column>
  static STARQUAKE_KERNEL void end_cells(const Column& column, bool /*owns*/) {
    const ColumnShape shape = column.shape(0, 0);
    const bool tilts = is_tilted(column.update);
    column.each([&](const auto& cell, const auto& p) STARQUAKE_LAMBDA {
      const ForCells& own = column.template loaded<ForCells>(cell);
      V slides[2]{};
      if (tilts) slide<false, 0>(column, cell, slides);
      STARQUAKE_UNROLL
      for (int axis = 0; axis < 2; ++axis) {
        const ColumnShape::Place& place = shape.at[before_in_x + axis];
        V slope = column.held(axis, cell);
        if (tilts) {
          const V tilt = fma(V::splat(place.tilts[axis]), column.share(cell, false),
                             V::splat(place.bottom_tilts[axis]));
          slope = slope - (tilt * cell.z_stretch(false)) * slides[axis];
        }
        column.put(axis, cell,
                   V::splat(place.thickness * cell.stretch(axis, true, -1)) * own.buoyancies[axis] *
                       slope);
      }
      const decltype(p(0, 0, 0)) pressure[1] = {p(elastic::kPressure, 0, 0)};
      V slope[1];
      down<true>(cell, pressure, slope);
      column.put(elastic::flux_z, cell,
                 own.buoyancies[elastic::vz] * cell.z_stretch(true) * slope[0]);
    });
  }

  /// The change of what the layers of an axis filter out of the pressure; see filter-inl.hpp.
  template <int kAxis, int kNear>
  static STARQUAKE_KERNEL V filter_change(const Levels<V, kNear>& at, const Input& pressure,
                                          V speed) {
    const Update& update = at.update;
    const AxisLayout& edges = update.layout.axes[kAxis];
    if (kAxis == 2 ? at.k >= edges.low : !edges.absorbs(kAxis == 0 ? at.i : at.j))
      return V::splat(0);
    // A GPU's copies of the edge tables lack the filter's rows.
    const Levels<V, kNear> levels(update, at.i, at.j, at.k);
    const auto line_at = [&](int di, int dj) STARQUAKE_LAMBDA {
      return pressure.at(update, levels.i + di, levels.j + dj);
    };
    const V filtered =
        speed * filter_sum<kAxis>(levels, stored(levels, line_at), elastic::kPressure);
    const int count = kAxis == 2 ? edges.low - levels.k : levels.valid();
    float* last = last_filtered(levels, kAxis, 0);
    const V change = (filtered - V::load(last)).between(0, count);
    filtered.store_between(0, count, last);
    return change;
  }

  template <class Column>
  static STARQUAKE_KERNEL void begin_advance(const Column& column) {
    if (!is_tilted(column.update)) return;
    float weights[2][2][4];
    STARQUAKE_UNROLL
    for (int n = 0; n < 4; ++n) {
      weigh_tilts(column, n / 2, 0, n / 2 == 0 ? before_in_x : before_in_y, n % 2 == 1,
                  column.stretch(n / 2, false), weights[n / 2][n % 2]);
    }
    column.each([&](const auto& levels, const auto& f) STARQUAKE_LAMBDA {
      const Four<V> x(f, elastic::flux_x, 0, -1, 0);
      const Four<V> y(f, elastic::flux_y, 1, -1, 0);
      column.keep(
          0, levels,
          fma(column.share(levels, false), x.weighted(weights[0][0]) + y.weighted(weights[1][0]),
              x.weighted(weights[0][1]) + y.weighted(weights[1][1])));
    });
  }

  template <class Column>
  static STARQUAKE_KERNEL void end_advance(const Column& column, const Input& pressure) {
    using elastic::kPressure;
    const bool tilts = is_tilted(column.update);
    const float stretches[2] = {column.stretch(0, false), column.stretch(1, false)};
    const float inverses[3] = {column.shape(1, 0).at[before_in_x].inverse,
                               column.shape(0, 1).at[before_in_y].inverse,
                               column.shape(0, 0).at[at_node].inverse};
    const float per_stiffness = column.update.layout.coefficients.of[0][elastic::filter_speed] *
                                column.shape(0, 0).at[at_node].thickness;
    column.each([&](const auto& levels, const auto& f) STARQUAKE_LAMBDA {
      const decltype(f(0, 0, 0)) vertical[1] = {f(elastic::flux_z, 0, 0)};
      V along_z[1];
      down<false>(levels, vertical, along_z);
      V sum = V::splat(inverses[2]) * along_z[0];
      if (tilts) {
        slide<true, 0>(column, levels, along_z);
        sum = sum - along_z[0];
      }
      sum = levels.z_stretch(false) * sum;
      STARQUAKE_UNROLL
      for (int axis = 0; axis < 2; ++axis)
        sum = fma(V::splat(stretches[axis]), Four<V>(f, axis, axis, -1, 0).slope(levels), sum);

      const ForAdvance& own = column.template loaded<ForAdvance>(levels);
      const V speed = V::splat(per_stiffness) * own.stiffness;
      V change = own.now[kPressure] - own.older_pressure;
      change = change + filter_change<0>(levels, pressure, speed);
      change = change + filter_change<1>(levels, pressure, speed);
      change = change + filter_change<2>(levels, pressure, speed);
      // It is 0 on the surface.
      levels.store((own.now[kPressure] + fma(own.stiffness, sum, change))
                       .between(1 - levels.k, levels.valid() - 1),
                   levels.in_state(kPressure));
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) {
        const V flux = f(c, c == 0 ? 1 : 0, c == 1 ? 1 : 0).own();
        levels.store(fma(V::splat(-inverses[c] / elastic::kPressureUnit), flux, own.now[c])
                         .between(0, levels.valid() - (c == elastic::vz ? 2 : 1)),
                     levels.in_state(c));
      }
    });
  }
};

}  // namespace starquake::STARQUAKE_TARGET
