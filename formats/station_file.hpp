#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace starquake {

struct Station {
  Receiver receiver;
  double elevation = 0;  // m
  Place place;
};

/// A STATIONS file, or a table with a header. Stations of a network are named NET.STA. Throws
/// InputError.
std::vector<Station> read_stations(const std::filesystem::path& path, const Frame& frame);

}  // namespace starquake
