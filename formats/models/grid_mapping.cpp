#include "formats/models/grid_mapping.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/error.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

using Terms = std::map<std::string_view, const char*>;

/// CF's names, in its appendix F, and PROJ's.
Terms projections() {
  return {{"albers_conical_equal_area", "aea"},
          {"azimuthal_equidistant", "aeqd"},
          {"lambert_azimuthal_equal_area", "laea"},
          {"lambert_conformal_conic", "lcc"},
          {"mercator", "merc"},
          {"polar_stereographic", "stere"},
          {"stereographic", "stere"},
          {"transverse_mercator", "tmerc"},
          {"universal_transverse_mercator", "utm"}};
}

Terms parameters() {
  return {{"longitude_of_central_meridian", "lon_0"},
          {"longitude_of_projection_origin", "lon_0"},
          {"straight_vertical_longitude_from_pole", "lon_0"},
          {"latitude_of_projection_origin", "lat_0"},
          {"scale_factor_at_central_meridian", "k_0"},
          {"scale_factor_at_projection_origin", "k_0"},
          {"longitude_of_prime_meridian", "pm"},
          {"towgs84", "towgs84"}};
}

std::string ellipsoid_of(const Dataset& file, int mapping) {
  const auto number = [&](const char* attribute) {
    const std::vector<double> values = file.numbers(mapping, attribute);
    return values.empty() ? 0 : values[0];
  };
  const double major = std::max(number("semi_major_axis"), number("earth_radius"));
  if (major == 0) return "+ellps=WGS84";
  if (const double inverse = number("inverse_flattening"); inverse != 0)
    return fmt::format("+a={} +rf={}", major, inverse);
  const double minor = number("semi_minor_axis");
  return fmt::format("+a={} +b={}", major, minor != 0 ? minor : major);
}

}  // namespace

std::optional<int> grid_mapping_of(const Dataset& file, int variable) {
  const std::string text = file.text(variable, "grid_mapping");
  const std::string name(trim(text.substr(0, text.find(':'))));  // its axes may follow
  const std::vector<std::string> variables = file.variables();
  if (std::ranges::count(variables, name) == 0) return std::nullopt;
  return file.variable(name);
}

std::string definition_of(const Dataset& file, int mapping, double metres_per_unit,
                          std::string_view table) {
  for (const char* whole : {"crs_wkt", "spatial_ref", "epsg_code", "proj4", "proj4text"}) {
    if (std::string text = file.text(mapping, whole); !text.empty()) return text;
  }
  const std::string name = lower_case(file.text(mapping, "grid_mapping_name"));
  const Terms known = projections();
  if (!known.contains(name)) {
    throw InputError({file.name()},
                     fmt::format("its grid mapping, '{}', is not known. Name the map with a key "
                                 "such as {}.crs = \"EPSG:32632\".",
                                 name, table));
  }
  const std::string_view projection = known.at(name);
  std::string text = fmt::format("+proj={} {}", projection, ellipsoid_of(file, mapping));
  for (const auto& [attribute, parameter] : parameters()) {
    if (const std::vector<double> values = file.numbers(mapping, attribute.data()); !values.empty())
      text += fmt::format(" +{}={}", parameter, fmt::join(values, ","));
  }
  for (const auto& [attribute, parameter] :
       {std::pair{"false_easting", "x_0"}, {"false_northing", "y_0"}}) {
    for (const double offset : file.numbers(mapping, attribute))
      text += fmt::format(" +{}={}", parameter, offset * metres_per_unit);
  }
  if (const auto parallels = file.numbers(mapping, "standard_parallel"); !parallels.empty()) {
    text += projection == "aea" || projection == "lcc"
                ? fmt::format(" +lat_1={} +lat_2={}", parallels.front(), parallels.back())
                : fmt::format(" +lat_ts={}", parallels.front());
  }
  for (const double zone : file.numbers(mapping, "utm_zone_number"))
    text += fmt::format(" +zone={}{}", std::abs(zone), zone < 0 ? " +south" : "");
  return text;
}

}  // namespace starquake
