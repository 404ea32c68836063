#pragma once

#include <filesystem>
#include <vector>

#include "formats/common/location.hpp"
#include "formats/stations/station.hpp"

namespace starquake {

/// One shot of a SEG-Y file, and where it was recorded.
struct FieldRecord {
  Station shot;                 // named by its number, if that tells the shots apart
  std::vector<Vec3> receivers;  // each once, whatever its components
  bool has_elevations = false;
};

/// By the trace headers, in the order of the file. Throws InputError.
std::vector<FieldRecord> read_segy_geometry(const std::filesystem::path& path,
                                            const Locator& locator);

}  // namespace starquake
