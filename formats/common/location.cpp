#include "formats/common/location.hpp"

#include <fmt/format.h>

#include <cmath>

namespace starquake {

LatLon checked_location(double latitude, double longitude, const Place& place) {
  if (std::abs(latitude) <= 90 && std::abs(longitude) <= 360) return {latitude, longitude};
  const bool swapped = std::abs(longitude) <= 90 && std::abs(latitude) <= 360;
  throw InputError(
      place,
      fmt::format(
          "{:.10g} and {:.10g} are no latitude and longitude in degrees. {}", latitude, longitude,
          swapped ? "Are they swapped?"
                  : "Positions in metres go in the case file, or in a CSV with x, y and z."));
}

Vec2 project(const Frame& frame, const LatLon& location, const Place& place) {
  if (frame.origin()) return frame.to_local(location);
  throw InputError(
      place, fmt::format("a latitude and longitude need the case to say where x = y = 0 is, as in "
                         "domain.origin = {{ latitude = {:.10g}, longitude = {:.10g} }}",
                         location.latitude, location.longitude));
}

std::shared_ptr<const Projection> read_crs(const Text& key, const Frame& frame) {
  if (!key) return nullptr;
  if (!frame.origin()) key.refuse("needs domain.origin = { latitude = ..., longitude = ... }");
  return std::make_shared<Projection>(*key, key.place);
}

Vec2 Locator::at_degrees(double latitude, double longitude, const Place& place) const {
  return project(frame, checked_location(latitude, longitude, place), place);
}

Vec2 Locator::on_map(double northing, double easting) const {
  return map ? frame.to_local(map->to_geographic({northing, easting}))
             : frame.from_map({northing, easting});
}

}  // namespace starquake
