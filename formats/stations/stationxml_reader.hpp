#pragma once

#include <filesystem>
#include <vector>

#include "formats/common/location.hpp"
#include "formats/stations/station.hpp"

namespace starquake {

/// A row for each channel of the FDSN's StationXML, or for a station that lists none. Throws
/// InputError.
std::vector<Station> read_stationxml(const std::filesystem::path& path, const Locator& locator);

}  // namespace starquake
