#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "scenario/frame.hpp"

namespace starquake {

/// Heights on two rising axes, each of two samples or more.
struct HeightGrid {
  std::array<std::vector<double>, 2> axes;
  std::vector<double> heights;  // row by row, with NaN for a void

  [[nodiscard]] std::size_t rows() const { return axes[0].size(); }
  [[nodiscard]] std::size_t columns() const { return axes[1].size(); }

  /// By Hermite's cubics, with the slopes of parabolas through three samples. Beyond the ends it
  /// runs on straight.
  [[nodiscard]] double interpolate(const Vec2& point) const;
  /// Spans each void with a harmonic surface. `metres` are those of one unit of each axis. There
  /// must be a height somewhere.
  void fill_voids(const Vec2& metres);
};

}  // namespace starquake
