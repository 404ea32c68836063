#pragma once

#include <array>
#include <cstddef>

namespace starquake {

inline constexpr int kMaxHaloWidth = 6;

/// Sides are numbered 2 * axis for the low one and 2 * axis + 1 for the high one.
inline constexpr int kSides = 4;

/// A rectangle of whole columns.
struct Block {
  std::array<int, 2> begin{};
  std::array<int, 2> size{};
  std::array<bool, kSides> has_neighbour{};
  int halo = 0;  // the most planes beyond it that an update reads

  /// The same in a zone that has so many columns for each of these. The grid ends on a node of
  /// both.
  [[nodiscard]] Block refined(int fineness) const {
    Block finer = *this;
    for (std::size_t axis = 0; axis < 2; ++axis) {
      finer.begin[axis] *= fineness;
      finer.size[axis] = size[axis] * fineness - (has_neighbour[2 * axis + 1] ? 0 : fineness - 1);
    }
    return finer;
  }
};

}  // namespace starquake
