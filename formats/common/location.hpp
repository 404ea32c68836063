#pragma once

#include <memory>

#include "scenario/frame.hpp"
#include "scenario/key.hpp"
#include "scenario/projection.hpp"
#include "support/error.hpp"

namespace starquake {

/// Throws InputError unless the two are angles of their kinds. Longitudes may run to 360.
LatLon checked_location(double latitude, double longitude, const Place& place);

/// x and y. Throws InputError if the frame has no geographic origin.
Vec2 project(const Frame& frame, const LatLon& location, const Place& place);

/// The map that a `crs` key names; null without the key.
std::shared_ptr<const Projection> read_crs(const Text& key, const Frame& frame);

/// Puts the positions in a user's file on the grid.
struct Locator {
  const Frame& frame;
  std::shared_ptr<const Projection> map;  // null for the map that the frame itself lies on

  /// x and y. Throws InputError.
  [[nodiscard]] Vec2 at_degrees(double latitude, double longitude, const Place& place) const;
  [[nodiscard]] Vec2 on_map(double northing, double easting) const;
};

}  // namespace starquake
