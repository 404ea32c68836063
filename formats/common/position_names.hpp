#pragma once

#include <string_view>

namespace starquake {

// The headings of a table's positions, as unit_in_heading() takes them.
inline constexpr std::string_view kLatitudes = "latitude lat stla evla";
inline constexpr std::string_view kLongitudes = "longitude lon long lng stlo evlo";
inline constexpr std::string_view kNorthings = "northing north utmnorthing utmn utmy";
inline constexpr std::string_view kEastings = "easting east utmeasting utme utmx";

}  // namespace starquake
