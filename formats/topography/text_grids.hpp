#pragma once

#include "formats/topography/elevation_file.hpp"

namespace starquake {

// These read a whole file, and throw InputError.

/// A row for each point of a lattice, in any order. Points that are left out are voids.
std::unique_ptr<ElevationFile> read_elevation_table(const std::filesystem::path& path,
                                                    const TopographyKeys& keys, const Frame& frame);

bool is_esri_grid(const std::filesystem::path& path);
/// An ASCII grid, on the map of the .prj file beside it.
std::unique_ptr<ElevationFile> read_esri_grid(const std::filesystem::path& path);

}  // namespace starquake
