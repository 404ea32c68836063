#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/common/dataset.hpp"
#include "formats/common/units.hpp"

// The axes of a gridded NetCDF variable. Everything throws InputError.

namespace starquake {

inline constexpr std::size_t kMostSamplesPerAxis = 10'000'000;

struct AxisRole {
  int axis;  // north, east or down
  bool is_angle = false;
  bool points_up = false;
};

/// Nothing for a dimension that has one sample and no direction, such as a time. `table` is that
/// of the case's `x_axis`.
std::optional<AxisRole> role_of(const Dataset& file, int dimension, std::optional<bool> x_is_east,
                                std::string_view table);

struct NetcdfAxis {
  std::vector<double> at;      // rising, in m or degrees if it has a unit
  std::optional<double> unit;  // where the file states one
  bool falls = false;          // in the file
};

/// Longitudes run on across the 180th meridian.
NetcdfAxis read_netcdf_axis(const Dataset& file, int dimension, const AxisRole& role);

/// What takes a variable from its `units` to SI or degrees.
double factor_of(const Dataset& file, const std::string& variable, Dimension dimension);

}  // namespace starquake
