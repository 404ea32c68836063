#include "scenario/frame.hpp"

#include <GeographicLib/TransverseMercator.hpp>

#include "support/numerics/hash.hpp"

namespace starquake {
namespace {

using GeographicLib::Constants;
using GeographicLib::Math;

const GeographicLib::TransverseMercator& projection() {
  static const GeographicLib::TransverseMercator mercator(Constants::WGS84_a(),
                                                          Constants::WGS84_f(), 1);
  return mercator;
}

}  // namespace

Vec2 to_north_east(const Vec2& vector, double azimuth) {
  double sine = 0;
  double cosine = 0;
  Math::sincosd(azimuth, sine, cosine);
  return {vector[0] * cosine - vector[1] * sine, vector[0] * sine + vector[1] * cosine};
}

Frame Frame::geographic(const LatLon& origin) {
  Frame frame;
  frame.origin_ = origin;
  frame.origin_northing_ = frame.to_local(origin)[0];
  return frame;
}

Frame Frame::surveyed(double easting, double northing, double azimuth) {
  Frame frame;
  frame.map_offset_ = {northing, easting};
  frame.azimuth_ = azimuth;
  return frame;
}

Vec2 Frame::to_local(const LatLon& place) const {
  Vec2 point{};
  projection().Forward(origin_->longitude, place.latitude, place.longitude, point[1], point[0]);
  return {point[0] - origin_northing_, point[1]};
}

LatLon Frame::unproject(const Vec2& point, double& azimuth) const {
  LatLon place;
  double scale = 0;
  projection().Reverse(0, point[1], point[0] + origin_northing_, place.latitude, place.longitude,
                       azimuth, scale);
  return {place.latitude, origin_->longitude + place.longitude};
}

LatLon Frame::to_geographic(const Vec2& point) const {
  double ignored = 0;
  return unproject(point, ignored);
}

Vec2 Frame::to_map(const Vec2& point) const {
  const Vec2 turned = to_north_east(point, azimuth_);
  return {map_offset_[0] + turned[0], map_offset_[1] + turned[1]};
}

Vec2 Frame::from_map(const Vec2& point) const {
  return to_north_east({point[0] - map_offset_[0], point[1] - map_offset_[1]}, -azimuth_);
}

std::uint64_t Frame::fingerprint() const {
  const auto& [origin, follows_from_origin, offset, azimuth] = *this;
  return hash_of(origin ? hash_rounded(origin->latitude, origin->longitude) : 0,
                 hash_rounded(offset[0], offset[1], azimuth));
}

double Frame::azimuth_at(const Vec2& point) const {
  double azimuth = azimuth_;
  if (origin_) unproject(point, azimuth);
  return azimuth;
}

}  // namespace starquake
