#pragma once

#include <vector>

#include "formats/stations/station.hpp"

namespace starquake {

/// The rows of each station, in the order of their first.
std::vector<std::vector<Station>> by_station(std::vector<Station> rows);

/// What one station's rows come to on those dates: the station, or each of its sensors as
/// NET.STA.LOC if they lie apart. Throws InputError if it has moved and the dates do not tell where
/// to.
std::vector<Station> sites_of(std::vector<Station> rows, const std::vector<Instant>& dates);

}  // namespace starquake
