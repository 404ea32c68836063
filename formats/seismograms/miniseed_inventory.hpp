#pragma once

#include <string>

#include "scenario/scenario.hpp"

namespace starquake {

/// FDSN StationXML 1.2 for the channels that write_miniseed() writes.
std::string format_station_xml(const Scenario& scenario);

}  // namespace starquake
