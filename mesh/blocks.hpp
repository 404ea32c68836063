#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace starquake {

/// Sides are numbered 2 * axis for the low one and 2 * axis + 1 for the high one.
inline constexpr int kSides = 4;

/// A rectangle of whole columns.
struct Block {
  std::array<int, 2> begin{};
  std::array<int, 2> size{};
};

/// A plane of columns in a neighbour's face. Depth 0 is the neighbour's outermost.
struct FacePlane {
  std::int64_t block = 0;
  int side = 0;
  int depth = 0;
};

/// The cut of the grid in x and y. The last block along an axis takes what is left.
class Partition {
 public:
  Partition(const std::array<int, 3>& grid, const std::array<int, 2>& block_size);

  [[nodiscard]] int count(int axis) const { return count_[axis]; }
  [[nodiscard]] std::int64_t count() const { return std::int64_t{count_[0]} * count_[1]; }
  [[nodiscard]] Block block(std::int64_t index) const;
  /// The block that holds column (i, j).
  [[nodiscard]] std::int64_t owner(int i, int j) const;
  /// Who holds the plane `distance` (from 1) beyond a block's side; nobody outside the grid.
  [[nodiscard]] std::optional<FacePlane> beyond(std::int64_t index, int side, int distance) const;

 private:
  std::array<int, 2> grid_;
  std::array<int, 2> size_;
  std::array<int, 2> count_;
};

/// The floats that one field's column takes in memory: whole cache lines where that wastes at
/// most a tenth, and otherwise the four floats that a GPU thread loads.
int column_pitch(int depth_points);

}  // namespace starquake
