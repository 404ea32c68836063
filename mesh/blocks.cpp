#include "mesh/blocks.hpp"

#include <algorithm>

#include "support/sizes.hpp"

namespace starquake {

Partition::Partition(const std::array<int, 3>& grid, const std::array<int, 2>& block_size)
    : grid_{grid[0], grid[1]},
      size_(block_size),
      count_{divide_up(grid[0], block_size[0]), divide_up(grid[1], block_size[1])} {}

Block Partition::block(std::int64_t index) const {
  const std::array begin{static_cast<int>(index / count_[1]) * size_[0],
                         static_cast<int>(index % count_[1]) * size_[1]};
  return {begin,
          {std::min(size_[0], grid_[0] - begin[0]), std::min(size_[1], grid_[1] - begin[1])}};
}

std::int64_t Partition::owner(int i, int j) const {
  return std::int64_t{i / size_[0]} * count_[1] + j / size_[1];
}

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
