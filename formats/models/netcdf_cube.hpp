#pragma once

#include <memory>
#include <optional>

#include "formats/common/dataset.hpp"
#include "formats/common/units.hpp"
#include "scenario/medium/cube.hpp"

namespace starquake {

/// What a case adds to a NetCDF model. Units are in SI, and serve where the file states none.
struct NetcdfHints {
  std::optional<bool> x_is_east;
  double speed_unit = 1;
  std::optional<double> depth_unit;
  std::optional<double> map_unit;
  std::shared_ptr<const Projection> projection;  // comes before the file's own
};

/// Whether a file begins as a NetCDF file does.
bool is_netcdf(const std::filesystem::path& path);

/// A variable over north, east and depth, or over latitude, longitude and depth, in any order and
/// direction. Throws InputError.
std::unique_ptr<CubeFile> open_netcdf_cube(std::shared_ptr<const Dataset> file,
                                           const std::string& variable, Dimension dimension,
                                           const NetcdfHints& hints, const Domain& domain);

}  // namespace starquake
