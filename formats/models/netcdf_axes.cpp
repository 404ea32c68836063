#include "formats/models/netcdf_axes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/models/netcdf_values.hpp"
#include "support/error.hpp"
#include "support/text/text.hpp"

namespace starquake {

std::optional<AxisRole> role_of(const Dataset& file, int dimension, std::optional<bool> x_is_east,
                                std::string_view table) {
  const auto refuse = [&](const std::string& cause) { throw InputError({file.name()}, cause); };
  const std::string label = file.dimension_name(dimension);
  const std::vector<std::string> variables = file.variables();
  const bool has_values = std::count(variables.begin(), variables.end(), label) > 0;
  const auto attribute = [&](const char* key) {
    return has_values ? lower_case(file.text(file.variable(label), key)) : "";
  };
  const auto is = [&](const Names& names) {
    return contains(names, lower_case(label)) || contains(names, attribute("standard_name"));
  };
  const std::string unit = attribute("units");

  std::optional<AxisRole> role;
  if (is({"latitude", "lat"}) ||
      (unit.starts_with("degree") && (unit.ends_with("north") || unit.ends_with('n')))) {
    role = {0, true};
  } else if (is({"longitude", "lon", "long"}) ||
             (unit.starts_with("degree") && (unit.ends_with("east") || unit.ends_with("_e")))) {
    role = {1, true};
  } else if (is({"depth", "z", "dep", "elevation", "height", "altitude"})) {
    const std::string positive = attribute("positive");
    role = {2, false,
            positive.empty() ? is({"elevation", "height", "altitude"}) : positive == "up"};
  } else if (x_is_east && is({"x", "y"})) {
    role = {is({"x"}) == *x_is_east ? 1 : 0};
  } else if (is({"north", "northing", "projection_y_coordinate"})) {
    role = {0};
  } else if (is({"east", "easting", "projection_x_coordinate"})) {
    role = {1};
  } else if (is({"x", "y"})) {
    refuse(fmt::format(
        R"(its axes are only called x and y. Say where x points, with {}.x_axis = "east" or "north".)",
        table));
  } else if (file.dimension_size(dimension) != 1) {
    refuse(fmt::format(
        "the axis '{}' is none of north, east, x, y, latitude, longitude, depth and z", label));
  }
  if (role && !has_values)
    refuse(fmt::format("no variable gives the coordinates along '{}'", label));
  return role;
}

NetcdfAxis read_netcdf_axis(const Dataset& file, int dimension, const AxisRole& role) {
  const std::string label = file.dimension_name(dimension);
  const int variable = file.variable(label);
  const std::size_t size = file.dimension_size(dimension);
  if (size < 1 || size > kMostSamplesPerAxis ||
      file.dimensions_of(variable) != std::vector{dimension}) {
    throw InputError({file.name()}, fmt::format("'{}' must be a list of 1 to {} coordinates", label,
                                                kMostSamplesPerAxis));
  }
  NetcdfAxis axis{.at = std::vector<double>(size)};
  std::vector<double>& at = axis.at;
  file.read(variable, {0}, {size}, at.data());
  const Unpacker unpack(file, variable);
  if (role.is_angle || !trim(file.text(variable, "units")).empty())
    axis.unit = factor_of(file, label, role.is_angle ? Dimension::angle : Dimension::length);
  const double factor = axis.unit.value_or(1) * (role.points_up ? -1 : 1);
  for (std::size_t n = 0; n < size; ++n) {
    at[n] = factor * unpack(at[n]);
    if (n > 0 && role.is_angle && role.axis == 1)
      at[n] -= 360 * std::round((at[n] - at[n - 1]) / 360);
  }
  axis.falls = at.front() > at.back();
  if (axis.falls) std::reverse(at.begin(), at.end());
  for (std::size_t n = 0; n < size; ++n) {
    // One depth may stand twice, at a discontinuity.
    if (!std::isfinite(at[n]) ||
        (n > 0 && (at[n] < at[n - 1] || (at[n] == at[n - 1] && role.axis != 2)))) {
      throw InputError(
          {file.name()},
          fmt::format("the coordinates along '{}' neither rise nor fall throughout", label));
    }
  }
  return axis;
}

double factor_of(const Dataset& file, const std::string& variable, Dimension dimension) {
  const std::string unit = file.text(file.variable(variable), "units");
  const std::optional<double> factor =
      dimension == Dimension::none ? 1 : unit_factor(unit, dimension);
  if (factor) return *factor;
  throw InputError(
      {file.name()},
      unit.find('%') != std::string::npos || unit == "percent"
          ? fmt::format("'{}' is a perturbation in percent, and absolute values are needed",
                        variable)
          : fmt::format("the units of '{}', \"{}\", are unknown or not those of such a value",
                        variable, unit));
}

}  // namespace starquake
