#pragma once

// Where the levels of a column lie, in a zone that follows the ground. They are the zone's nominal
// levels, moved and squeezed to fit between its top and its bottom there.

#include <cstdint>

namespace starquake {

/// The four places of a cell in x and y: its node, and half a cell before that.
enum CellPlace : std::uint8_t { at_node, before_in_x, before_in_y, before_in_both, cell_places };

struct ColumnShape {
  struct Place {
    float thickness;  // of the zone, over its nominal one
    float inverse;
    /// The levels' slopes along x and y, per index and over that thickness, in the equation's
    /// units: what the top has more than the bottom, and the bottom's.
    float tilts[2];
    float bottom_tilts[2];
    // In the domain's spacings below its first level.
    float top;
    float bottom;
  };

  /// A block has them for so many columns around it.
  static constexpr int kMargin = 2;

  Place at[cell_places];
};

}  // namespace starquake
