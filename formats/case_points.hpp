#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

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

/// The points of a table's "line", or of its "grid" with y running fastest and the depth changing
/// along x.
std::vector<Vec3> read_spread(const TomlTable& table, const Domain& domain,
                              const std::string& owner);

/// The name of such a point, from 0: "line0001" and so on.
std::string numbered(const std::string& name, std::size_t point);

/// Why a name cannot be that of a file inside the output folder, if it cannot.
std::optional<std::string> fault_of_name(const std::string& name);

}  // namespace starquake
