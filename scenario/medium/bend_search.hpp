#pragma once

#include <array>
#include <span>
#include <vector>

#include "scenario/medium/medium.hpp"

namespace starquake {

/// Looks for three nodes in a row over which a modulus or the density bends sharply, as at a jump.
class BendSearch {
 public:
  BendSearch(int columns, int levels) : columns_(columns), levels_(levels) {}

  /// For each column of consecutive planes, which count from 0. Returns whether a bend ends there.
  bool take(int plane, int j, std::span<const Material> column);

 private:
  using Values = std::array<float, 3>;

  static bool bends(const Values* before, const Values* middle, const Values* after, int count);

  int columns_;
  int levels_;
  std::array<std::vector<Values>, 3> planes_;  // the last three
};

}  // namespace starquake
