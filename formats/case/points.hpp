#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "scenario/description.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// A position in the domain, from "position" or from "latitude", "longitude" and "depth". `owner`
/// says in a message whose it is.
Vec3 read_position(const PointKeys& keys, const Domain& domain, bool needs_depth,
                   const std::string& owner = "");

/// A latitude, a longitude and a depth as a position in the domain. Throws InputError.
Vec3 position_in(const Domain& domain, const LatLon& location, double depth, const Place& place);

/// "is outside the domain, where x runs from ...", if a point is.
std::optional<std::string> fault_of_position(const Vec3& point, const Domain& domain);

/// The points of a "line", or of a "grid" with y running fastest and the depth changing along x.
std::vector<Vec3> read_spread(const PointKeys& keys, const Domain& domain,
                              const std::string& owner);

/// The name of such a point, from 0: "line0001" and so on.
std::string numbered(const std::string& name, std::size_t point);

/// Why a name cannot be that of a file inside the output folder, if it cannot.
std::optional<std::string> fault_of_name(const std::string& name);

}  // namespace starquake
