#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace starquake {

/// In degrees, on WGS84.
struct LatLon {
  double latitude = 0;
  double longitude = 0;
};

/// North and east, or x and y, in m.
using Vec2 = std::array<double, 2>;

/// A vector in axes whose first points to `azimuth`, in degrees, as its north and east parts.
Vec2 to_north_east(const Vec2& vector, double azimuth);

/// Where x and y lie on the Earth or on a survey's map. By default they are the map's own axes.
class Frame {
 public:
  /// Transverse Mercator, true to scale on the origin's meridian.
  static Frame geographic(const LatLon& origin);
  static Frame surveyed(double easting, double northing, double azimuth);

  [[nodiscard]] const std::optional<LatLon>& origin() const { return origin_; }
  /// Whether x and y are other than the map's own.
  [[nodiscard]] bool is_surveyed() const { return is_turned() || map_offset_ != Vec2{}; }
  /// Whether x and y are turned on the map.
  [[nodiscard]] bool is_turned() const { return azimuth_ != 0; }

  // Only with an origin:
  [[nodiscard]] Vec2 to_local(const LatLon& place) const;
  /// Longitudes stay within 180 degrees of the origin's, so they run on across the 180th meridian.
  [[nodiscard]] LatLon to_geographic(const Vec2& point) const;

  /// Northing and easting.
  [[nodiscard]] Vec2 to_map(const Vec2& point) const;
  [[nodiscard]] Vec2 from_map(const Vec2& point) const;
  /// Of the x axis at a point, in degrees clockwise from north.
  [[nodiscard]] double azimuth_at(const Vec2& point) const;
  /// Differs between frames that differ.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  /// Also gives the azimuth there.
  LatLon unproject(const Vec2& point, double& azimuth) const;

  std::optional<LatLon> origin_;
  double origin_northing_ = 0;  // from the equator
  Vec2 map_offset_{};
  double azimuth_ = 0;
};

}  // namespace starquake
