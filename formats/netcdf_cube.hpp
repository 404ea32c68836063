#pragma once

#include <memory>
#include <optional>

#include "formats/netcdf_file.hpp"
#include "scenario/cube.hpp"
#include "support/units.hpp"

namespace starquake {

/// What a case adds to a NetCDF model.
struct NetcdfHints {
  std::optional<bool> x_is_east;
  bool in_km = false;  // where a variable has no units
};

/// Whether a file begins as a NetCDF file does.
bool is_netcdf(const std::filesystem::path& path);

/// A variable over north, east and depth, or over latitude, longitude and depth, in any order and
/// direction. Throws InputError.
std::unique_ptr<CubeFile> open_netcdf_cube(std::shared_ptr<const NetcdfFile> file,
                                           const std::string& variable, Dimension dimension,
                                           const NetcdfHints& hints);

}  // namespace starquake
