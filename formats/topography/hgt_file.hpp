#pragma once

#include "formats/topography/elevation_file.hpp"

namespace starquake {

/// An SRTM tile, which lies where its name says. Throws InputError.
std::unique_ptr<ElevationFile> open_hgt(const std::filesystem::path& path);

}  // namespace starquake
