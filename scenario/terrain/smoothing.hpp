#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace starquake {

/// Depths in a square pattern, with y fastest.
struct DepthMap {
  std::array<int, 2> count{};
  std::vector<float> values;

  [[nodiscard]] std::size_t place(int i, int j) const { return std::size_t{1} * i * count[1] + j; }
};

/// The cells that smooth_for_grid() takes from each side.
inline constexpr int kSmoothingCells = 8;

/// Takes depths that lie half a cell apart to the grid's nodes. Cliffs become slopes of 60 degrees,
/// and bumps under four cells wide fade out.
DepthMap smooth_for_grid(DepthMap halves, double spacing);

}  // namespace starquake
