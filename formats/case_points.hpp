#pragma once

#include <string>

#include "formats/toml_table.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

Vec3 read_vector(const TomlTable& table, std::string_view key);

/// A position in the domain. `owner` says in a message whose it is.
Vec3 read_position(const TomlTable& table, std::string_view key, const Domain& domain,
                   const std::string& owner = "");

/// The same, from the key "position" or from "latitude", "longitude" and "depth".
Vec3 read_any_position(const TomlTable& table, const Domain& domain, bool needs_depth,
                       const std::string& owner = "");

/// A latitude, a longitude and a depth as a position in the domain. Throws InputError.
Vec3 position_in(const Domain& domain, const LatLon& location, double depth, const Place& place);

}  // namespace starquake
