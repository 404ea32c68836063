#include "formats/topography/elevation_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/common/units.hpp"
#include "formats/models/netcdf_axes.hpp"
#include "formats/models/netcdf_cube.hpp"
#include "formats/topography/geotiff_file.hpp"
#include "formats/topography/hgt_file.hpp"
#include "formats/topography/netcdf_grid.hpp"
#include "formats/topography/text_grids.hpp"
#include "support/system/files.hpp"

namespace starquake {

void ElevationFile::count_axes(double rows, double columns) {
  for (const int axis : {0, 1}) {
    const double size = axis == 0 ? rows : columns;
    if (!(size >= 2 && size <= kMostSamplesPerAxis) || size != std::floor(size)) {
      refuse(fmt::format("it has {:.10g} rows and {:.10g} columns, but needs 2 to {} of each", rows,
                         columns, kMostSamplesPerAxis));
    }
    axes[axis].resize(static_cast<std::size_t>(size));
    std::iota(axes[axis].begin(), axes[axis].end(), 0.0);
  }
}

void ElevationFile::name_unit(std::string text, const TopographyKeys& keys) {
  if (keys.units || trim(text).empty()) return;
  const std::string stated = text;
  unit = unit_factor(text, Dimension::length);
  std::ranges::replace(text, ' ', '_');  // as in "US survey foot"
  if (!unit) unit = unit_factor(text, Dimension::length);
  if (unit) return;
  refuse(
      fmt::format("the unit of its values, \"{:.40}\", is no known length. If they are "
                  "elevations, give a key such as topography.units = \"m\".",
                  stated));
}

Names elevation_names() {
  return split("elevation elev height altitude alt topography topo dem z", ' ');
}

std::optional<bool> x_points_east(const TopographyKeys& keys) {
  if (keys.x_axis) return choice(keys.x_axis, {"east", "north"}) == "east";
  return keys.crs ? std::optional(true) : std::nullopt;
}

std::unique_ptr<ElevationFile> open_elevation_file(const TopographyKeys& keys, const Frame& frame) {
  using namespace std::string_view_literals;
  if (keys.file.held) return open_netcdf_grid(keys);
  const std::filesystem::path path = file_of(keys.file);
  const std::string extension = lower_case(path.extension().string());
  const std::string start(MappedFile(path).text().substr(0, 4));
  if (start == "PK\3\4" || start.starts_with("\x1F\x8B"))
    throw InputError({path.string()}, "it is a compressed archive. Unpack it first.");
  if (is_netcdf(path) || extension == ".nc") return open_netcdf_grid(keys);
  if (contains({"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, start) ||
      contains({".tif", ".tiff"}, extension)) {
    exclude("a GeoTIFF file", keys.variable, keys.x_axis);
    return open_geotiff(path, keys);
  }
  if (extension == ".hgt") {
    exclude("an SRTM tile", keys.variable, keys.x_axis);
    return open_hgt(path);
  }
  if (!is_esri_grid(path)) return read_elevation_table(path, keys, frame);
  exclude("an ESRI grid", keys.variable, keys.x_axis);
  return read_esri_grid(path);
}

}  // namespace starquake
