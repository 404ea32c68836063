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
  bool is_geographic = false;  // in a table
};

/// A STATIONS file, or a table with a header. Stations of a network are named NET.STA. Throws
/// InputError.
std::vector<Station> read_stations(const std::filesystem::path& path, const Frame& frame);

/// A table like that of stations, in which the names are optional.
std::vector<Station> read_shot_points(const std::filesystem::path& path, const Frame& frame);

}  // namespace starquake
