#include "mesh/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "support/text/sizes.hpp"

namespace starquake {

namespace {

/// Of the face of a block that is `layer` rows from the border, and in row `along` beside it.
int crossing_number(int along, int layer, int side) {
  return (along * kMaxHaloWidth + layer) * kSides + side;
}

}  // namespace

Partition::Partition(const std::array<int, 3>& grid, const GridCut& cut)
    : grid_{grid[0], grid[1]},
      halo_(cut.halo_width),
      bands_{cut.bands, {{grid[1], cut.block_size[1]}}} {
  const Division& division = cut.division;
  if (bands_[0].empty()) bands_[0] = {{grid[0], cut.block_size[0]}};
  if (division.is_shared()) bands_ = division.bands;
  for (int axis = 0; axis < 2; ++axis) {
    if (!division.is_shared()) {
      count_[axis] = row_at(axis, grid[axis]);
      continue;
    }
    const int row = division.row_of(axis, division.rank);
    first_row_[axis] = row_at(axis, division.begin(axis, row));
    count_[axis] = row_at(axis, division.begin(axis, row + 1));
    ranks_[axis] = division.rows(axis);
    rank_ = division.rank;
  }
}

int Partition::begin(int axis, int row) const {
  row += first_row_[axis];
  int plane = 0;
  for (const Band& band : bands_[axis]) {
    const int rows = divide_up(band.planes, band.thickness);
    if (row < rows) return plane + row * band.thickness;
    row -= rows;
    plane += band.planes;
  }
  return plane;
}

int Partition::row_at(int axis, int plane) const {
  int row = -first_row_[axis];
  for (const Band& band : bands_[axis]) {
    if (plane < band.planes) return row + plane / band.thickness;
    plane -= band.planes;
    row += divide_up(band.planes, band.thickness);
  }
  return row;
}

Block Partition::block_at(const std::array<int, 2>& rows) const {
  Block block{.halo = halo_};
  for (int axis = 0; axis < 2; ++axis) {
    const int end = begin(axis, rows[axis] + 1);
    block.begin[axis] = begin(axis, rows[axis]);
    block.size[axis] = end - block.begin[axis];
    block.has_neighbour[std::size_t{2} * axis] = block.begin[axis] > 0;
    block.has_neighbour[std::size_t{2} * axis + 1] = end < grid_[axis];
  }
  return block;
}

Block Partition::block(std::int64_t index) const {
  return block_at({row_of(0, index), row_of(1, index)});
}

Block Partition::territory() const {
  Block all = block(0);
  const Block last = block(count() - 1);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    all.size[axis] = last.begin[axis] + last.size[axis] - all.begin[axis];
    all.has_neighbour[2 * axis + 1] = last.has_neighbour[2 * axis + 1];
  }
  return all;
}

bool Partition::holds(int i, int j) const {
  const std::array rows{row_at(0, i), row_at(1, j)};
  return rows[0] >= 0 && rows[0] < count_[0] && rows[1] >= 0 && rows[1] < count_[1];
}

std::int64_t Partition::owner(int i, int j) const { return index(row_at(0, i), row_at(1, j)); }

std::optional<FacePlane> Partition::beyond(std::int64_t index, int side, int distance) const {
  const int axis = side / 2;
  const bool high = side % 2 == 1;
  const Block from = block(index);
  std::array<int, 2> column = from.begin;
  column[axis] += high ? from.size[axis] - 1 + distance : -distance;
  if (column[axis] < 0 || column[axis] >= grid_[axis]) return std::nullopt;

  const std::array rows{row_at(0, column[0]), row_at(1, column[1])};
  const Block to = block_at(rows);
  const int local = column[axis] - to.begin[axis];
  FacePlane plane{this->index(rows[0], rows[1]), side ^ 1,
                  high ? local : to.size[axis] - 1 - local};
  if (const int layer = high ? rows[axis] - count_[axis] : -1 - rows[axis]; layer >= 0) {
    plane.block = crossing_number(rows[1 - axis], layer, plane.side);
    plane.remote = true;
  }
  return plane;
}

std::vector<Crossing> Partition::crossings(bool incoming) const {
  const Block own = territory();
  std::vector<Crossing> all;
  for (int side = 0; side < kSides; ++side) {
    if (!own.has_neighbour[side]) continue;
    const int axis = side / 2;
    const bool high = side % 2 == 1;
    const int other = rank_ + (high ? 1 : -1) * (axis == 0 ? ranks_[1] : 1);
    const int face = incoming ? side ^ 1 : side;
    const int border = own.begin[axis] + (high ? own.size[axis] : 0);
    // The face's side of the border may be cut thinner than the halo.
    const bool below = face % 2 == 1;
    const int nearest = row_at(axis, below ? border - 1 : border);
    const int farthest = row_at(axis, below ? border - halo_ : border + halo_ - 1);
    for (int layer = 0; layer <= std::abs(farthest - nearest); ++layer) {
      for (int along = 0; along < count_[1 - axis]; ++along) {
        std::array rows{along, along};
        rows[axis] = nearest + (below ? -layer : layer);
        all.push_back({crossing_number(along, layer, face), other, block_at(rows), face});
      }
    }
  }
  return all;
}

int column_pitch(int depth_points) {
  const int lines = round_up(depth_points, 16);
  return (lines - depth_points) * 10 <= depth_points ? lines : round_up(depth_points, 4);
}

}  // namespace starquake
