#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "mesh/block.hpp"
#include "scenario/plan.hpp"

namespace starquake {

/// A plane of columns in a neighbour's face. Depth 0 is the neighbour's outermost.
struct FacePlane {
  std::int64_t block = 0;
  int side = 0;
  int depth = 0;
};

/// The cut of the grid in x and y. Blocks are numbered along y first, and the last along an
/// axis takes what is left.
class Partition {
 public:
  Partition(const std::array<int, 3>& grid, const Plan& plan);

  /// The grid's planes along an axis.
  [[nodiscard]] int planes(int axis) const { return grid_[axis]; }
  [[nodiscard]] int count(int axis) const { return count_[axis]; }
  [[nodiscard]] std::int64_t count() const { return std::int64_t{count_[0]} * count_[1]; }
  /// The first plane of a row of blocks along an axis; the grid's size for row count(axis).
  [[nodiscard]] int begin(int axis, int row) const;
  /// The row that holds a plane.
  [[nodiscard]] int row_at(int axis, int plane) const;
  [[nodiscard]] int row_of(int axis, std::int64_t index) const {
    return static_cast<int>(axis == 0 ? index / count_[1] : index % count_[1]);
  }
  [[nodiscard]] std::int64_t index(int x_row, int y_row) const {
    return std::int64_t{x_row} * count_[1] + y_row;
  }
  [[nodiscard]] Block block(std::int64_t index) const;
  /// The block that holds column (i, j).
  [[nodiscard]] std::int64_t owner(int i, int j) const;
  /// Who holds the plane `distance` (from 1) beyond a block's side; nobody outside the grid.
  [[nodiscard]] std::optional<FacePlane> beyond(std::int64_t index, int side, int distance) const;

 private:
  std::array<int, 2> grid_;
  std::array<std::vector<Band>, 2> bands_;
  std::array<int, 2> count_{};
};

/// The floats that one field's column takes in memory: whole cache lines where that wastes at
/// most a tenth, and otherwise the four floats that a GPU thread loads.
int column_pitch(int depth_points);

}  // namespace starquake
