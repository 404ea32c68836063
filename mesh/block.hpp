#pragma once

#include <array>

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
};

}  // namespace starquake
