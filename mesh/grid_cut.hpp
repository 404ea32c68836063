#pragma once

#include <array>
#include <vector>

namespace starquake {

/// Consecutive x planes, cut into slabs of one thickness. The last slab takes what is left.
struct Band {
  int planes = 0;
  int thickness = 0;
};

/// The cut of the grid among ranks: along x and y, a band for each row of ranks. Neighbours thus
/// have the same blocks along their border. Ranks are numbered along y first.
struct Division {
  std::array<std::vector<Band>, 2> bands;  // none for a process on its own
  int rank = 0;

  [[nodiscard]] bool is_shared() const { return !bands[0].empty(); }
  [[nodiscard]] int rows(int axis) const { return static_cast<int>(bands[axis].size()); }
  [[nodiscard]] int row_of(int axis, int of_rank) const {
    return axis == 0 ? of_rank / rows(1) : of_rank % rows(1);
  }
  /// The first plane of a row of ranks.
  [[nodiscard]] int begin(int axis, int row) const {
    int plane = 0;
    for (int before = 0; before < row; ++before) plane += bands[axis][before].planes;
    return plane;
  }
};

/// How a grid is cut into blocks.
struct GridCut {
  std::array<int, 2> block_size{};  // of the largest block
  std::vector<Band> bands;          // along x; none if all slabs have that size
  int halo_width = 2;               // the planes beyond a block that its updates read
  Division division;
};

}  // namespace starquake
