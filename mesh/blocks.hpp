#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "mesh/block.hpp"
#include "mesh/grid_cut.hpp"

namespace starquake {

/// A column in a neighbour's face. Depth 0 is the neighbour's outermost.
struct FaceColumn {
  std::int64_t block = 0;
  int side = 0;
  int depth = 0;
  int along = 0;
  bool remote = false;  // another rank has the block, and `block` is the number of a Crossing
};

/// A face that goes from one rank to another.
struct Crossing {
  int number = 0;  // the same on both, and different for each face between the two
  int rank = 0;    // the other
  Block block;     // whose face it is
  int side = 0;
  bool is_diagonal = false;  // the ranks meet at a corner only
};

/// The cut of the grid, or of one rank's part of it, in x and y. Planes and columns count from the
/// grid's first, and rows and blocks from the rank's. Blocks are numbered along y first, and the
/// last along an axis takes what is left. Of a grid with zones, it cuts the last and coarsest.
class Partition {
 public:
  Partition(const std::array<int, 3>& grid, const GridCut& cut);

  /// The grid's planes along an axis.
  [[nodiscard]] int planes(int axis) const { return grid_[axis]; }
  [[nodiscard]] int halo_width() const { return halo_; }
  /// Whether other ranks have parts of the grid.
  [[nodiscard]] bool is_shared() const { return ranks_[0] * ranks_[1] > 1; }
  /// Whether it is a single block without a neighbour.
  [[nodiscard]] bool is_lone_block() const { return count() == 1 && !is_shared(); }
  /// All its blocks as one.
  [[nodiscard]] Block territory() const;
  [[nodiscard]] int count(int axis) const { return count_[axis]; }
  [[nodiscard]] std::int64_t count() const { return std::int64_t{count_[0]} * count_[1]; }
  /// The first plane of a row of blocks along an axis; the end of the last for row count(axis).
  [[nodiscard]] int begin(int axis, int row) const;
  /// The row that holds a plane. Those of other ranks are below 0, or from count(axis) up.
  [[nodiscard]] int row_at(int axis, int plane) const;
  [[nodiscard]] int row_of(int axis, std::int64_t index) const {
    return static_cast<int>(axis == 0 ? index / count_[1] : index % count_[1]);
  }
  [[nodiscard]] std::int64_t index(int x_row, int y_row) const {
    return std::int64_t{x_row} * count_[1] + y_row;
  }
  [[nodiscard]] Block block(std::int64_t index) const;
  /// The rows of all ranks along an axis.
  [[nodiscard]] int all_rows(int axis) const {
    return first_row_[axis] + row_at(axis, grid_[axis]);
  }
  /// A block's row among those, and its number among the blocks of all ranks.
  [[nodiscard]] int global_row(int axis, std::int64_t index) const {
    return first_row_[axis] + row_of(axis, index);
  }
  [[nodiscard]] std::int64_t global_index(std::int64_t index) const {
    return std::int64_t{global_row(0, index)} * all_rows(1) + global_row(1, index);
  }
  [[nodiscard]] bool holds(int i, int j) const;
  /// The block that holds column (i, j).
  [[nodiscard]] std::int64_t owner(int i, int j) const;
  /// Who holds column (i, j), which counts from a block's first and lies outside that block, within
  /// the halo's width; nobody outside the grid. The columns are those of a zone of that fineness.
  [[nodiscard]] std::optional<FaceColumn> beyond(std::int64_t index, int i, int j,
                                                 int fineness = 1) const;

  /// The faces that other ranks need, and those that this one does.
  [[nodiscard]] std::vector<Crossing> outgoing() const { return crossings(false); }
  [[nodiscard]] std::vector<Crossing> incoming() const { return crossings(true); }

 private:
  [[nodiscard]] Block block_at(const std::array<int, 2>& rows) const;
  /// Its own rows along an axis or, in a direction of -1 or 1, those within the halo's width of
  /// that border, on the far side if `incoming`. The nearest comes first.
  [[nodiscard]] std::vector<int> rows_towards(int axis, int direction, bool incoming) const;
  [[nodiscard]] std::vector<Crossing> crossings(bool incoming) const;

  std::array<int, 2> grid_;
  int halo_;
  std::array<std::vector<Band>, 2> bands_;
  std::array<int, 2> count_{};
  std::array<int, 2> first_row_{};  // among those of all ranks
  std::array<int, 2> ranks_{1, 1};  // along each axis
  int rank_ = 0;
};

/// The floats that one field's column takes in memory: whole cache lines where that wastes at
/// most a tenth, and otherwise the four floats that a GPU thread loads.
int column_pitch(int depth_points);

}  // namespace starquake
