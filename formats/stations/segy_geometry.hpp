#pragma once

#include <filesystem>
#include <vector>

#include "formats/common/location.hpp"
#include "formats/common/segy_reader.hpp"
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

// What those take from a trace's header.
/// Whether the trace is no recording of the ground, but a time break, a sweep or the like.
bool is_auxiliary(const SegyReader::Header& header);
bool is_placed(const SegyReader::Header& header);
Vec3 source_in(const SegyReader& file, const SegyReader::Header& header, const Locator& locator,
               const Place& place);
Vec3 group_in(const SegyReader& file, const SegyReader::Header& header, const Locator& locator,
              const Place& place);

}  // namespace starquake
