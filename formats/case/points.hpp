#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/stations/station.hpp"
#include "scenario/description.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// What a depth counts from.
enum class Datum : std::uint8_t {
  sea_level,
  ground,
  surface,  // the sea's, where there is one. A depth of 0 is on the ground all the same
};

/// A point whose depth counts from there, as a position. One that lies on or by the true ground
/// comes to lie on the smoothed one.
Vec3 on_terrain(const Domain& domain, Vec3 point, Datum datum = Datum::sea_level);

/// That of a shot in a file. Its depth counts from the surface, but in a catalogue, which has
/// degrees and no elevations, from sea level.
Vec3 shot_on_terrain(const Domain& domain, const Station& shot, bool has_pressure);

/// A position in the domain, from "position" or from "latitude", "longitude" and "depth". A depth
/// from sea level must be given. `owner` says in a message whose it is.
Vec3 read_position(const PointKeys& keys, const Domain& domain, Datum datum,
                   const std::string& owner = "");

/// Whether its "position", "line" or "grid" gives only x and y.
bool lies_on_ground(const PointKeys& keys);

/// A latitude, a longitude and a depth as a position in the domain. Throws InputError.
Vec3 position_in(const Domain& domain, const LatLon& location, double depth, const Place& place,
                 Datum datum = Datum::sea_level);

/// "is outside the domain, where x runs from ...", if a point is, or that it lies in the air.
std::optional<std::string> fault_of_position(const Vec3& point, const Domain& domain);

/// The points of a "line", or of a "grid" with y running fastest and the depth changing along x.
std::vector<Vec3> read_spread(const PointKeys& keys, const Domain& domain,
                              const std::string& owner);

/// The name of such a point, from 0: "line0001" and so on.
std::string numbered(const std::string& name, std::size_t point);

/// Why a name cannot be that of a file inside the output folder, if it cannot.
std::optional<std::string> fault_of_name(const std::string& name);

}  // namespace starquake
