#pragma once

#include "formats/topography/elevation_file.hpp"

namespace starquake {

/// A variable over two axes, or a grid in the layout of GMT 3. Throws InputError.
std::unique_ptr<ElevationFile> open_netcdf_grid(const TopographyKeys& keys);

}  // namespace starquake
