// The two stages of the water; floor.hpp tells what it keeps. Include it after slide-inl.hpp and
// filter-inl.hpp.
//
// A cell's fluxes are times the zone's thickness there, and the stiffness has the inverse of that.

namespace starquake::STARQUAKE_TARGET {

template <class V>
struct Water {
  static constexpr int kKind = near_sides | in_water;
  static constexpr int kValues = elastic::fluxes;
  using Input = elastic::SurroundingsOf<elastic::kWaterFields>;

  static STARQUAKE_KERNEL bool is_tilted(const Update& update) {
    return update.layout.coefficients.of[0][elastic::is_tilted] != 0;
  }

  template <class Column>
  static STARQUAKE_KERNEL void find_cells(const Column& column, bool /*owns*/, float* values,
                                          std::ptrdiff_t stride) {
    using elastic::kPressure;
    const ColumnShape shape = column.update.shape_of(column.i, column.j);
    const bool tilts = is_tilted(column.update);
    if (tilts) {
      column.each([&](const auto& cell, const auto& p) STARQUAKE_LAMBDA {
        STARQUAKE_UNROLL
        for (int axis = 0; axis < 2; ++axis)
          Four<V>(p, kPressure, axis, -2, 0).mean().keep(column.row(axis) + cell.k);
      });
      column.meet();
    }
    column.each([&](const auto& cell, const auto& p) STARQUAKE_LAMBDA {
      V::announce(p(kPressure, 1, 0).here);
      STARQUAKE_UNROLL
      for (int axis = 0; axis < 2; ++axis) {
        const ColumnShape::Place& place = shape.at[before_in_x + axis];
        V slope = Four<V>(p, kPressure, axis, -2, 0).slope(cell);
        if (tilts) {
          const V tilt = fma(V::splat(place.tilts[axis]), tilt_share(cell, false),
                             V::splat(place.bottom_tilts[axis]));
          slope =
              slope - (tilt * cell.z_stretch(false)) * slide<false>(cell, column.row(axis), false);
        }
        const V buoyancy = cell.medium(axis, axis - 1, -axis);
        cell.store(V::splat(place.thickness * cell.stretch(axis, true, -1)) * buoyancy * slope,
                   values + axis * stride + cell.k);
      }
      const decltype(p(0, 0, 0)) own[1] = {p(kPressure, 0, 0)};
      V slope[1];
      down<true>(cell, own, slope);
      cell.store(cell.medium(elastic::vz) * cell.z_stretch(true) * slope[0],
                 values + elastic::flux_z * stride + cell.k);
    });
  }

  /// The change of what the layers of an axis filter out of the pressure; see filter-inl.hpp.
  template <int kAxis, int kNear>
  static STARQUAKE_KERNEL V filter_change(const Levels<V, kNear>& levels, const Input& pressure,
                                          V speed) {
    const Update& update = levels.update;
    const AxisLayout& edges = update.layout.axes[kAxis];
    if (kAxis == 2 ? levels.k >= edges.low : !edges.absorbs(kAxis == 0 ? levels.i : levels.j))
      return V::splat(0);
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
  static STARQUAKE_KERNEL void advance(const Column& column, const Input& pressure) {
    using elastic::kPressure;
    const Update& update = column.update;
    const int i = column.i;
    const int j = column.j;
    const float stretches[2] = {stretch_at(update, 0, false, i), stretch_at(update, 1, false, j)};
    const bool tilts = is_tilted(update);
    if (tilts) {
      float weights[2][2][4];
      STARQUAKE_UNROLL
      for (int n = 0; n < 4; ++n) {
        weigh_tilts(update, i, j, n / 2, n / 2 == 0 ? before_in_x : before_in_y, n % 2 == 1,
                    stretches[n / 2], weights[n / 2][n % 2]);
      }
      column.each([&](const auto& levels, const auto& f) STARQUAKE_LAMBDA {
        const Four<V> x(f, elastic::flux_x, 0, -1, 0);
        const Four<V> y(f, elastic::flux_y, 1, -1, 0);
        fma(tilt_share(levels, false), x.weighted(weights[0][0]) + y.weighted(weights[1][0]),
            x.weighted(weights[0][1]) + y.weighted(weights[1][1]))
            .keep(column.row(0) + levels.k);
      });
      column.meet();
    }
    const float inverses[3] = {update.shape_of(i + 1, j).at[before_in_x].inverse,
                               update.shape_of(i, j + 1).at[before_in_y].inverse,
                               update.shape_of(i, j).at[at_node].inverse};
    const float per_stiffness = update.layout.coefficients.of[0][elastic::filter_speed] *
                                update.shape_of(i, j).at[at_node].thickness;
    column.each([&](const auto& levels, const auto& f) STARQUAKE_LAMBDA {
      const decltype(f(0, 0, 0)) own[1] = {f(elastic::flux_z, 0, 0)};
      V along_z[1];
      down<false>(levels, own, along_z);
      V sum = V::splat(inverses[2]) * along_z[0];
      if (tilts) sum = sum - slide<true>(levels, column.row(0), false);
      sum = levels.z_stretch(false) * sum;
      STARQUAKE_UNROLL
      for (int axis = 0; axis < 2; ++axis)
        sum = fma(V::splat(stretches[axis]), Four<V>(f, axis, axis, -1, 0).slope(levels), sum);

      const V stiffness = levels.medium(kPressure);
      const V speed = V::splat(per_stiffness) * stiffness;
      const V now = V::load(levels.in_newer(kPressure));
      V change = now - V::load(levels.in_state(kPressure));
      change = change + filter_change<0>(levels, pressure, speed);
      change = change + filter_change<1>(levels, pressure, speed);
      change = change + filter_change<2>(levels, pressure, speed);
      // It is 0 on the surface.
      levels.store((now + fma(stiffness, sum, change)).between(1 - levels.k, levels.valid() - 1),
                   levels.in_state(kPressure));
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) {
        const V flux = f(c, c == 0 ? 1 : 0, c == 1 ? 1 : 0).own();
        levels.store(
            fma(V::splat(-inverses[c] / elastic::kPressureUnit), flux, V::load(levels.in_newer(c)))
                .between(0, levels.valid() - (c == elastic::vz ? 2 : 1)),
            levels.in_state(c));
      }
    });
  }
};

}  // namespace starquake::STARQUAKE_TARGET
