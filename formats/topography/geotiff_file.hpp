#pragma once

#include "formats/topography/elevation_file.hpp"

namespace starquake {

/// Its first image, which has the full resolution. Throws InputError.
std::unique_ptr<ElevationFile> open_geotiff(const std::filesystem::path& path,
                                            const TopographyKeys& keys);

}  // namespace starquake
