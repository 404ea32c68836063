#pragma once

#include <filesystem>
#include <vector>

#include "formats/common/location.hpp"
#include "formats/stations/station.hpp"

namespace starquake {

/// A STATIONS file, StationXML, or a table with a header. Throws InputError.
std::vector<Station> read_stations(const std::filesystem::path& path, const Locator& locator);

/// A table like that of stations, in which the names are optional.
std::vector<Station> read_shot_points(const std::filesystem::path& path, const Locator& locator);

}  // namespace starquake
