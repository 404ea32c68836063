#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/topography/elevation_model.hpp"
#include "formats/topography/height_grid.hpp"
#include "formats/topography/placement.hpp"

namespace starquake {

/// The smallest box around some points.
struct Bounds {
  Vec2 low{HUGE_VAL, HUGE_VAL};
  Vec2 high{-HUGE_VAL, -HUGE_VAL};

  void include(const Vec2& point) {
    for (const int axis : {0, 1}) {
      low[axis] = std::isnan(point[axis]) ? -HUGE_VAL : std::min(low[axis], point[axis]);
      high[axis] = std::isnan(point[axis]) ? HUGE_VAL : std::max(high[axis], point[axis]);
    }
  }
};

/// The part of a file that a window needs, on the file's own axes.
struct Excerpt {
  HeightGrid grid;                 // each height is the mean of a block of samples, in m
  std::vector<float> void_shares;  // of each block
  Vec2 low{};                      // the outermost samples
  Vec2 high{};
};

/// `unit` takes the file's values to elevations. Throws InputError, also if the file does not
/// cover the window.
Excerpt read_excerpt(ElevationFile& file, const Placement& placement, const MapWindow& window,
                     double unit);

}  // namespace starquake
