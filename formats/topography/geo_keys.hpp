#pragma once

#include <tiffio.h>

#include <optional>
#include <string>

namespace starquake {

/// What a GeoTIFF's keys say of its coordinates and its values.
struct GeoKeys {
  bool pixel_is_point = false;
  bool is_geographic = false;
  bool has_unknown_map = false;
  std::string crs;                 // as PROJ takes it; empty for none, and for WGS84's degrees
  std::optional<double> map_unit;  // in m

  bool has_vertical = false;
  std::optional<double> unit;  // of the values, in m
  bool points_down = false;
};

/// Throws InputError for the file of that name.
GeoKeys read_geo_keys(TIFF* tiff, const std::string& name);

}  // namespace starquake
