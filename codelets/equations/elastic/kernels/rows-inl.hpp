// A solid's step and its two phases as cpu::RectKernels. Include it after the other templates.

#include <algorithm>

#include "support/text/sizes.hpp"

namespace starquake::STARQUAKE_TARGET {

/// Calls body(levels) down a column.
template <int kNear, class Body>
STARQUAKE_KERNEL void for_each_levels(const Update& update, int i, int j, const Body& body) {
  const int nz = update.layout.nz;
  const int top_end = round_up(elastic::kSurfaceLevels, Lanes::kCount);
  const Levels<Lanes, kNear> top(update, i, j, 0);
  const int plain_end = std::min(nz - elastic::kDifferenceReach, top.steady.bottom_rows);
  for (std::ptrdiff_t k = 0; k < nz; k += Lanes::kCount) {
    if (k == top_end) {
      for (; k + Lanes::kCount <= plain_end; k += Lanes::kCount) body(Levels<Lanes, kNear>(top, k));
    }
    body(Levels<Lanes, kNear | near_ends>(top, k));
  }
}

/// Where cells meet no wall and no absorbing layer in x or y, nor do the velocities that they give.
STARQUAKE_KERNEL Rect unstretched(const Layout& layout) {
  const auto& [x, y, z] = layout.axes;
  return {x.first + elastic::kStepReach, x.last - 1, y.first + 1, y.last};
}

/// The same, by the shortest way for where the column lies.
template <class Body>
STARQUAKE_KERNEL void sweep_column(const Update& update, int i, int j, const Body& body) {
  if (unstretched(update.layout).holds(i, j)) return for_each_levels<0>(update, i, j, body);
  for_each_levels<near_sides>(update, i, j, body);
}

/// The 4 x 4 columns of an input from kFirst before a column on.
template <int kFirst>
struct Square {
  FieldColumn lines[4][4];

  template <class Input>
  STARQUAKE_KERNEL Square(const Update& update, const Input& input, int i, int j) {
    const Layout& layout = update.layout;
    if (Rect{-kFirst, layout.nx - 3 - kFirst, -kFirst, layout.ny - 3 - kFirst}.holds(i, j)) {
      STARQUAKE_UNROLL
      for (int n = 0; n < 16; ++n)
        lines[n / 4][n % 4] = input.inside(layout, i + kFirst + n / 4, j + kFirst + n % 4);
      return;
    }
    STARQUAKE_UNROLL
    for (int n = 0; n < 16; ++n)
      lines[n / 4][n % 4] = input.at(update, i + kFirst + n / 4, j + kFirst + n % 4);
  }

  STARQUAKE_KERNEL FieldColumn operator()(int di, int dj) const {
    return lines[di - kFirst][dj - kFirst];
  }
};

/// The stresses' rates of a column of cells.
template <elastic::Storage kStorage, int kMechanisms>
[[gnu::noinline]] void find_column(const Update& update, const elastic::Surroundings& velocity,
                                   int i, int j, bool owns, float* rates, std::ptrdiff_t stride) {
  const Square<-2> square(update, velocity, i, j);
  sweep_column(update, i, j, [&](const auto& levels) STARQUAKE_LAMBDA {
    const auto v = stored(levels, square);
    Cell<kStorage, kMechanisms, Lanes> cell;

    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) Lanes::announce(v(c, 1, c == elastic::vy ? -1 : 0).here);
    cell.announce(levels);

    STARQUAKE_UNROLL
    for (int n = 0; n < cell.kWords; ++n) Lanes::announce(levels.in_memory(n, true));

    Lanes e[elastic::stresses];
    Lanes g[elastic::stresses];
    find_strains(levels, v, e);
    cell.load(levels);
    cell.find_rates(levels, owns, e, g);
    STARQUAKE_UNROLL
    for (int n = 0; n < elastic::stresses; ++n)
      levels.store(g[n], Lanes::address(rates + n * stride, levels.down));
  });
}

template <elastic::Storage kStorage, int kNear>
STARQUAKE_KERNEL void leap_levels(const Levels<Lanes, kNear>& levels,
                                  const Lanes (&divergence)[3]) {
  Mass<kStorage, Lanes>::announce(levels);
  STARQUAKE_UNROLL
  for (int c = 0; c < 3; ++c) Lanes::announce(levels.in_state(c));
  load_and_leap<kStorage>(levels, divergence);
}

/// The levels [begin, end) of a column in a layer of that axis.
template <elastic::Storage kStorage, int kAxis>
STARQUAKE_KERNEL void filter_column(const Update& update, const elastic::Surroundings& velocity,
                                    int i, int j, int begin, int end) {
  constexpr int kReach = kAxis == 2 ? 0 : elastic::kStepReach;
  FieldColumn lines[2 * kReach + 1];
  for (int n = -kReach; n <= kReach; ++n)
    lines[kReach + n] = velocity.at(update, i + (kAxis == 0 ? n : 0), j + (kAxis == 1 ? n : 0));
  const auto line_at = [&](int di, int dj) STARQUAKE_LAMBDA { return lines[kReach + di + dj]; };
  float* last[3];
  for (int c = 0; c < 3; ++c)
    last[c] = last_filtered(Levels<Lanes, near_all>{update, i, j, begin}, kAxis, c) - begin;
  for (int k = begin; k < end; k += Lanes::kCount) {
    const Levels<Lanes, near_all> levels{update, i, j, k};
    Lanes filtered[3];
    find_filtered<kStorage, kAxis>(levels, stored(levels, line_at), filtered);
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) {
      Lanes::announce(last[c] + k);
      Lanes::announce(levels.in_state(c) +
                      (kAxis == 2 ? 2 * update.layout.pitch - Lanes::kAnnounced : 0));
      const Lanes older =
          Lanes::load(levels.in_state(c)) - (filtered[c] - Lanes::load(last[c] + k));
      older.store_between(0, end - k, levels.in_state(c));
      filtered[c].store_between(0, end - k, last[c] + k);
    }
  }
}

template <elastic::Storage kStorage>
[[gnu::noinline]] void filter_row(const Update& update, const elastic::Surroundings& velocity,
                                  int i, int j0, int j1) {
  const int nz = update.layout.nz;
  const auto& [x, y, z] = update.layout.axes;
  for (int j = j0; j < j1; ++j) {
    if (x.absorbs(i)) filter_column<kStorage, 0>(update, velocity, i, j, 0, nz);
    if (y.absorbs(j)) filter_column<kStorage, 1>(update, velocity, i, j, 0, nz);
    for (const auto& [begin, end] : {std::pair{0, std::min(z.low, nz)}, {z.high, nz}}) {
      if (begin < end) filter_column<kStorage, 2>(update, velocity, i, j, begin, end);
    }
  }
}

/// What a sweep along x keeps between planes: the cells of four rows, and each row's Divergence.
class Carried {
 public:
  Carried(const Layout& layout, int rows, cpu::Sweep& sweep)
      : depth_(round_up(layout.nz, kMaxLanes)),
        stride_((depth_ / kMaxLanes | 1) * kMaxLanes),
        first_(sweep.room(4 * stride_ * elastic::stresses + std::ptrdiff_t{9} * rows * depth_)) {}

  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }
  [[nodiscard]] float* cells(int row) const {
    return first_ + (row & 3) * stride_ * elastic::stresses;
  }
  /// As [vector][component][plane][lane].
  [[nodiscard]] float* sums(int row) const {
    return first_ + 4 * stride_ * elastic::stresses + std::ptrdiff_t{9} * row * depth_;
  }

 private:
  std::ptrdiff_t depth_;
  std::ptrdiff_t stride_;
  float* first_;
};

/// Adds plane i's cells to a row's sums. If it `advances`, that is two planes behind.
template <elastic::Storage kStorage>
[[gnu::noinline]] void add_column(const Update& update, const Carried& carried, int i, int j,
                                  int row, bool advances) {
  const std::array cells{carried.cells(j - 1), carried.cells(j), carried.cells(j + 1),
                         carried.cells(j + 2)};
  const std::ptrdiff_t stride = carried.stride();
  float* const first_sums = carried.sums(row);
  const auto line_at = [&](int /*di*/, int dj) STARQUAKE_LAMBDA {
    return FieldColumn{cells[1 + dj], stride};
  };
  sweep_column(update, i, j, [&](const auto& levels) STARQUAKE_LAMBDA {
    const auto g = stored(levels, line_at);
    float* sums = Lanes::address(first_sums + 9 * levels.down, 0);

    Divergence<Lanes> divergence;
    STARQUAKE_UNROLL
    for (std::ptrdiff_t n = 0; n < 9; ++n)
      divergence.of[n / 3][n % 3] = Lanes::load(sums + n * Lanes::kCount);
    Lanes done[3];
    divergence.add(levels, g, g(elastic::sxx, 0, 0).own(), done);
    STARQUAKE_UNROLL
    for (std::ptrdiff_t n = 0; n < 9; ++n)
      divergence.of[n / 3][n % 3].store(sums + n * Lanes::kCount);
    if (advances) leap_levels<kStorage>(levels.moved(-2), done);
  });
}

template <elastic::Storage kStorage, int kMechanisms>
void step_kernel(const Update& update, const Rect& rows, cpu::Sweep& sweep) {
  const Layout& layout = update.layout;
  const elastic::Surroundings velocity(update.inputs[0]);
  const Carried carried(layout, rows.j1 - rows.j0, sweep);
  for (int i = rows.i0 == sweep.columns.i0 ? rows.i0 - 1 : rows.i0 + 2; i < rows.i1 + 2; ++i) {
    const bool advances = i - 2 >= rows.i0;
    if (advances && layout.absorbs())
      filter_row<kStorage>(update, velocity, i - 2, rows.j0, rows.j1);
    const bool owns_plane = owns_index(layout, sweep.columns, 0, i);
    for (int j = rows.j0 - 1; j < rows.j1 + 2; ++j) {
      find_column<kStorage, kMechanisms>(update, velocity, i, j,
                                         owns_plane && owns_index(layout, rows, 1, j),
                                         carried.cells(j), carried.stride());
      if (j - 2 >= rows.j0)
        add_column<kStorage>(update, carried, i, j - 2, j - 2 - rows.j0, advances);
    }
  }
}

template <elastic::Storage kStorage, int kMechanisms>
void stress_kernel(const Update& update, const Rect& rows, cpu::Sweep& /*sweep*/) {
  const elastic::Surroundings velocity(update.inputs[0]);
  for (int i = rows.i0; i < rows.i1; ++i) {
    for (int j = rows.j0; j < rows.j1; ++j) {
      find_column<kStorage, kMechanisms>(update, velocity, i, j, /*owns=*/true,
                                         update.state + update.layout.column(i, j),
                                         update.layout.stride);
    }
  }
}

template <elastic::Storage kStorage>
void velocity_kernel(const Update& update, const Rect& rows, cpu::Sweep& /*sweep*/) {
  const elastic::Surroundings velocity(update.inputs[0]);
  const elastic::Surroundings rates(update.inputs[1]);
  for (int i = rows.i0; i < rows.i1; ++i) {
    if (update.layout.absorbs()) filter_row<kStorage>(update, velocity, i, rows.j0, rows.j1);
    for (int j = rows.j0; j < rows.j1; ++j) {
      const Square<-1> square(update, rates, i, j);
      for_each_levels<near_sides>(update, i, j, [&](const auto& levels) STARQUAKE_LAMBDA {
        STARQUAKE_UNROLL
        for (int n = 0; n < elastic::stresses; ++n)
          Lanes::announce(stored(levels, square)(n, 2, 0).here);
        Lanes divergence[3];
        gather_divergence(levels, square, divergence);
        leap_levels<kStorage>(levels, divergence);
      });
    }
  }
}

}  // namespace starquake::STARQUAKE_TARGET
