#pragma once

#include "formats/models/raw_cube.hpp"

namespace starquake {

/// Traces in depth. Inline numbers rise along x and crossline numbers along y; where the headers
/// have neither, the traces come in the geometry's order. Throws InputError.
std::unique_ptr<CubeFile> open_segy_cube(const std::filesystem::path& path,
                                         const CubeGeometry& geometry);

}  // namespace starquake
