#pragma once

#include <vector>

#include "formats/common/location.hpp"
#include "formats/common/xml_file.hpp"
#include "formats/stations/station.hpp"

namespace starquake {

/// A row for each channel of the FDSN's StationXML, or for a station that lists none. Throws
/// InputError.
std::vector<Station> read_stationxml(const XmlText& source, const Locator& locator);

}  // namespace starquake
