// The differences of a solid's step. Include it after material-inl.hpp.
//
// fields(field, di, dj) gives a column nearby, with own(), find_taps() and find_end()
// as in a StoredColumn.

#include "codelets/equations/elastic/differences.hpp"

namespace starquake::STARQUAKE_TARGET {

template <class V>
STARQUAKE_KERNEL V difference(float far, V a, V b, V c, V d) {
  return fma(V::splat(far), d - a, c - b);
}

/// Along x or y, over the four columns from `first`. `other` is their place along the other axis.
template <class V, int kNear, class Fields>
STARQUAKE_KERNEL V across(const Levels<V, kNear>& levels, const Fields& fields, int field, int axis,
                          int first, int other) {
  V taps[4];
  STARQUAKE_UNROLL
  for (int n = 0; n < 4; ++n)
    taps[n] = (axis == 0 ? fields(field, first + n, other) : fields(field, other, first + n)).own();
  return difference(levels.weight(elastic::horizontal_far), taps[0], taps[1], taps[2], taps[3]);
}

/// Adds the matrix of the end whose levels begin at `first`.
template <bool kStrain, class V, int kNear, class Column, int kCount>
STARQUAKE_KERNEL void close_end(const Levels<V, kNear>& levels, const Column (&columns)[kCount],
                                int first, V (&slopes)[kCount]) {
  const float* lanes =
      levels.closure + levels.down + (first > 0 ? elastic::kBottomLane - first : 0);
  STARQUAKE_UNROLL
  for (int c = 0; c < kCount; ++c) {
    const bool forward = (c < 2) == kStrain;
    alignas(16) float values[elastic::kSurfaceLevels];
    columns[c].find_end(first, values);
    slopes[c] =
        slopes[c].between(first > 0 ? 0 : elastic::replaced_rows(forward) - levels.k, V::kCount);
    STARQUAKE_UNROLL
    for (int tap = 0; tap < elastic::kSurfaceLevels; ++tap)
      slopes[c] = fma(V::splat(values[tap]),
                      V::load(lanes + elastic::closure_row(kStrain, forward, tap)), slopes[c]);
  }
}

/// Along z, of the columns that go with vx, vy and vz, or of a scalar, which lies like vx. Those of
/// a strain lie the other way round than those of a force.
template <bool kStrain, class V, int kNear, class Column, int kCount>
STARQUAKE_KERNEL void down(const Levels<V, kNear>& levels, const Column (&columns)[kCount],
                           V (&slopes)[kCount]) {
  const float far = levels.weight(elastic::vertical_far);
  STARQUAKE_UNROLL
  for (int c = 0; c < kCount; ++c) {
    V taps[4];
    columns[c].find_taps((c < 2) == kStrain, taps);
    slopes[c] = difference(far, taps[0], taps[1], taps[2], taps[3]);
  }
  // Only the widest vectors can lie at both ends. A GPU's threads take either in one pass.
  const int ends = (levels.in_top_rows() ? 1 : 0) + (levels.in_bottom_rows() ? 1 : 0);
  if (ends == 0) return;
  close_end<kStrain>(levels, columns, levels.in_top_rows() ? 0 : levels.steady.bottom_rows, slopes);
  if (V::kCount > elastic::kSurfaceLevels && ends == 2)
    close_end<kStrain>(levels, columns, levels.steady.bottom_rows, slopes);
}

/// A cell's strain rates, in the order of its stresses. The shear ones are doubled.
template <class V, int kNear, class Fields>
STARQUAKE_KERNEL void find_strains(const Levels<V, kNear>& cell, const Fields& v,
                                   V (&e)[elastic::stresses]) {
  using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
  e[sxx] = cell.stretched(across(cell, v, vx, 0, -2, 0), 0, false, 0);
  e[syy] = cell.stretched(across(cell, v, vy, 1, -2, 0), 1, false, 0);
  e[sxy] = cell.stretched(across(cell, v, vy, 0, -2, -1), 0, true, -1);
  e[sxy] = cell.add_stretched(e[sxy], across(cell, v, vx, 1, -2, -1), 1, true, -1);
  e[sxz] = cell.stretched(across(cell, v, vz, 0, -2, 0), 0, true, -1);
  e[syz] = cell.stretched(across(cell, v, vz, 1, -2, 0), 1, true, -1);
  // These come last, since a GPU starts to wait for the material right after their branch.
  const decltype(v(0, 0, 0)) columns[3] = {v(vx, -1, 0), v(vy, 0, -1), v(vz, 0, 0)};
  V slopes[3];
  down<true>(cell, columns, slopes);
  const V z_half = cell.z_stretch(true);
  e[szz] = cell.z_stretch(false) * slopes[vz];
  e[sxz] = fma(z_half, slopes[vx], e[sxz]);
  e[syz] = fma(z_half, slopes[vy], e[syz]);
}

/// The divergence of the stresses' rates, summed plane by plane along x, so that no plane of cells
/// need be kept. of[c][n] is what component c has so far, 1 - n planes behind the last one added.
template <class V>
struct Divergence {
  V of[3][3];

  /// Adds a plane's cells around a column, and returns the whole sum two planes behind them.
  template <int kNear, class Fields>
  STARQUAKE_KERNEL void add(const Levels<V, kNear>& cell, const Fields& g, V own_sxx,
                            V (&done)[3]) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    const decltype(g(0, 0, 0)) columns[3] = {g(sxz, 0, 0), g(syz, 0, 1), g(szz, 0, 0)};
    V slopes[3];
    down<false>(cell, columns, slopes);
    const float far = cell.weight(horizontal_far);
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      const V along = c == vx ? own_sxx : (c == vy ? g(sxy, 0, 1) : g(sxz, 0, 0)).own();
      const bool half = c == vx;
      done[c] = fma(V::splat(far * cell.stretch(0, half, -2)), along, of[c][0]);
      of[c][0] = cell.add_stretched(of[c][1], along, 0, half, -1);
      of[c][1] = cell.kSides ? fma(V::splat(-cell.stretch(0, half, 0)), along, of[c][2])
                             : of[c][2] - along;
      of[c][2] = V::splat(-far * cell.stretch(0, half, 1)) * along;

      V& beside = of[c][c == vx ? 0 : 1];  // the shear stresses of vx lie in the next plane
      const int field = c == vx ? sxy : c == vy ? syy : syz;
      beside = cell.add_stretched(beside, across(cell, g, field, 1, -1, 0), 1, c == vy, 0);
      beside = fma(cell.z_stretch(c == vz), slopes[c], beside);
    }
  }
};

/// The same sum for a column whose four planes of cells are all in memory.
template <class V, int kNear, class LineAt>
STARQUAKE_KERNEL void gather_divergence(const Levels<V, kNear>& levels, const LineAt& line_at,
                                        V (&done)[3]) {
  Divergence<V> divergence{};
  STARQUAKE_UNROLL
  for (int plane = -1; plane <= 2; ++plane) {
    const Levels<V, kNear> cell = levels.moved(plane);
    const auto in_plane = [&](int /*di*/, int dj) STARQUAKE_LAMBDA { return line_at(plane, dj); };
    const auto g = stored(cell, in_plane);
    divergence.add(cell, g, g(elastic::sxx, 0, 0).own(), done);
  }
}

/// Replaces the older velocity. It stays 0 on the rigid walls, and beyond them. A ghost level gets
/// the divergence, which is a traction.
template <class V, int kNear, class Mass>
STARQUAKE_KERNEL void leap(const Levels<V, kNear>& levels, const Mass& mass,
                           const V (&divergence)[3], const V (&now)[3], const V (&older)[3]) {
  const Layout& layout = levels.update.layout;
  V next[3];
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c)
    next[c] = now[c] + fma(mass.buoyancy(c), divergence[c], now[c] - older[c]);

  const Mirrors& x = layout.axes[0].mirrors;
  const Mirrors& y = layout.axes[1].mirrors;
  const bool is_last = levels.kSides && (levels.i == x.last || levels.j == y.last);
  const bool is_first[3] = {levels.kSides && levels.i == x.first,
                            levels.kSides && levels.j == y.first,
                            levels.kEnds && levels.k == 0 && !levels.steady.free_surface};
  if (is_last || is_first[0] || is_first[1] || is_first[2] ||
      (levels.kEnds && levels.valid() <= V::kCount)) {
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      const bool is_held = is_last || (is_first[0] && c != 0) || (is_first[1] && c != 1);
      const bool is_open = levels.steady.bottom_rows < levels.steady.nz;
      const int end = levels.valid() - (is_open && c != 2 ? 0 : 1);
      const bool is_ghost = is_first[2] && levels.steady.has_top_ghost;
      if (is_ghost) next[c] = first_lanes(1, divergence[c], next[c]);
      if (is_open) next[c] = first_lanes(end - 1, next[c], divergence[c]);
      next[c] = next[c].between(is_first[2] && !is_ghost && c != 2 ? 1 : 0, is_held ? 0 : end);
    }
  }
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) levels.store(next[c], levels.in_state(c));
}

/// All that a leap needs from memory.
template <elastic::Storage kStorage, class V>
struct Leaping {
  Mass<kStorage, V> mass;
  V now[3];
  V older[3];

  template <int kNear>
  STARQUAKE_KERNEL void load(const Levels<V, kNear>& levels) {
    mass.load(levels);
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      now[c] = V::load(levels.in_newer(c));
      older[c] = V::load(levels.in_state(c));
    }
  }
};

template <elastic::Storage kStorage, class V, int kNear>
STARQUAKE_KERNEL void load_and_leap(const Levels<V, kNear>& levels, const V (&divergence)[3]) {
  Leaping<kStorage, V> loaded;
  loaded.load(levels);
  leap(levels, loaded.mass, divergence, loaded.now, loaded.older);
}

}  // namespace starquake::STARQUAKE_TARGET
