#pragma once

#include "scenario/frame.hpp"
#include "support/error.hpp"

namespace starquake {

/// Throws InputError unless the two are angles of their kinds. Longitudes may run to 360.
LatLon checked_location(double latitude, double longitude, const Place& place);

/// x and y. Throws InputError if the frame has no geographic origin.
Vec2 project(const Frame& frame, const LatLon& location, const Place& place);

}  // namespace starquake
