#include "mesh/blocks.hpp"

#include <algorithm>

#include "support/sizes.hpp"

namespace starquake {

Partition::Partition(const std::array<int, 3>& grid, const Plan& plan)
    : grid_{grid[0], grid[1]}, bands_{plan.bands, {{grid[1], plan.block_size[1]}}} {
  if (bands_[0].empty()) bands_[0] = {{grid[0], plan.block_size[0]}};
  for (int axis = 0; axis < 2; ++axis) count_[axis] = row_at(axis, grid[axis]);
}

int Partition::begin(int axis, int row) const {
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
  int row = 0;
  for (const Band& band : bands_[axis]) {
    if (plane < band.planes) return row + plane / band.thickness;
    plane -= band.planes;
    row += divide_up(band.planes, band.thickness);
  }
  return row;
}

Block Partition::block(std::int64_t index) const {
  Block block;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const int row = row_of(static_cast<int>(axis), index);
    block.begin[axis] = begin(static_cast<int>(axis), row);
    block.size[axis] = begin(static_cast<int>(axis), row + 1) - block.begin[axis];
    block.has_neighbour[2 * axis] = row > 0;
    block.has_neighbour[2 * axis + 1] = row + 1 < count_[axis];
  }
  return block;
}

std::int64_t Partition::owner(int i, int j) const { return index(row_at(0, i), row_at(1, j)); }

std::optional<FacePlane> Partition::beyond(std::int64_t index, int side, int distance) const {
  const int axis = side / 2;
  const bool high = side % 2 == 1;
  const Block from = block(index);
  std::array<int, 2> column = from.begin;
  column[axis] += high ? from.size[axis] - 1 + distance : -distance;
  if (column[axis] < 0 || column[axis] >= grid_[axis]) return std::nullopt;

  const std::int64_t holder = owner(column[0], column[1]);
  const Block to = block(holder);
  const int local = column[axis] - to.begin[axis];
  return FacePlane{holder, high ? side - 1 : side + 1, high ? local : to.size[axis] - 1 - local};
}

int column_pitch(int depth_points) {
  const int lines = round_up(depth_points, 16);
  return (lines - depth_points) * 10 <= depth_points ? lines : round_up(depth_points, 4);
}

}  // namespace starquake
