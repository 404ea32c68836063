#include "mesh/blocks.hpp"

#include <algorithm>
#include <cstddef>

#include "support/text/sizes.hpp"

namespace starquake {

namespace {

/// Of a face that crosses between two ranks. Along each axis, `places` has its block's row or, if
/// the border lies across that axis, how many rows from it the block is. `lies` is then -1 if the
/// block is before the border and 1 if it is after it, and otherwise 0.
int crossing_number(const std::array<int, 2>& places, const std::array<int, 2>& lies) {
  const int across = lies[1] != 0 ? 1 : 0;
  return (places[1 - across] * kMaxHaloWidth + places[across]) * 9 + 3 * lies[0] + lies[1] + 4;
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

std::optional<FaceColumn> Partition::beyond(std::int64_t index, int i, int j, int fineness) const {
  const Block from = block(index).refined(fineness);
  const std::array column{from.begin[0] + i, from.begin[1] + j};
  std::array<int, 2> rows{};
  std::array<int, 2> lies{};
  std::array<int, 2> places{};
  for (int axis = 0; axis < 2; ++axis) {
    if (column[axis] < 0 || column[axis] > (grid_[axis] - 1) * fineness) return std::nullopt;
    rows[axis] = row_at(axis, column[axis] / fineness);
    lies[axis] = rows[axis] < 0 ? -1 : rows[axis] >= count_[axis] ? 1 : 0;
    places[axis] = lies[axis] < 0 ? -1 - rows[axis] : rows[axis] - lies[axis] * count_[axis];
  }
  // A corner is in a face of either kind. One that crosses between the ranks anyway is taken.
  const int axis = lies[1] != 0 || rows[0] == row_of(0, index) ? 1 : 0;
  const bool is_after = column[axis] >= from.begin[axis];
  const Block to = block_at(rows).refined(fineness);
  const int local = column[axis] - to.begin[axis];
  const bool remote = lies != std::array{0, 0};
  return FaceColumn{remote ? crossing_number(places, lies) : this->index(rows[0], rows[1]),
                    2 * axis + (is_after ? 0 : 1), is_after ? local : to.size[axis] - 1 - local,
                    column[1 - axis] - to.begin[1 - axis], remote};
}

std::vector<int> Partition::rows_towards(int axis, int direction, bool incoming) const {
  int nearest = 0;
  int farthest = count_[axis] - 1;
  if (direction != 0) {
    const int border = begin(axis, direction > 0 ? count_[axis] : 0);
    if (border == 0 || border == grid_[axis]) return {};
    // The face's side of the border may be cut thinner than the halo.
    const bool is_before = incoming == (direction < 0);
    nearest = row_at(axis, is_before ? border - 1 : border);
    farthest = row_at(axis, is_before ? border - halo_ : border + halo_ - 1);
  }
  std::vector<int> rows{nearest};
  while (rows.back() != farthest) rows.push_back(rows.back() + (farthest > nearest ? 1 : -1));
  return rows;
}

std::vector<Crossing> Partition::crossings(bool incoming) const {
  std::vector<Crossing> all;
  for (const auto [x, y] :
       {std::array{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}}) {
    const std::array lies{incoming ? x : -x, incoming ? y : -y};
    const int axis = y != 0 ? 1 : 0;
    const std::vector<int> x_rows = rows_towards(0, x, incoming);
    const std::vector<int> y_rows = rows_towards(1, y, incoming);
    for (int a = 0; a < std::ssize(x_rows); ++a) {
      for (int b = 0; b < std::ssize(y_rows); ++b) {
        all.push_back({crossing_number({a, b}, lies), rank_ + x * ranks_[1] + y,
                       block_at({x_rows[a], y_rows[b]}), 2 * axis + (lies[axis] < 0 ? 1 : 0),
                       x * y != 0});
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
