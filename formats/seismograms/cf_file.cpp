#include "formats/seismograms/cf_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "formats/seismograms/channels.hpp"
#include "support/version.hpp"

namespace starquake {
namespace {

constexpr int kCfFormat = 1;

}  // namespace

CfFile::CfFile(const std::filesystem::path& path, const Scenario& scenario,
               const std::string& title, double largest_variable_bytes)
    : NetcdfFile(path, largest_variable_bytes), scenario_(scenario) {
  set(kGlobal, "Conventions", "CF-1.8");
  set(kGlobal, "title", title);
  set(kGlobal, "source", fmt::format("starquake {}", kVersion));
  set(kGlobal, "starquake_format", kCfFormat);
  const Frame& frame = scenario.domain.frame;
  if (frame.origin()) return;
  set(kGlobal, "origin_northing", frame.to_map({})[0]);
  set(kGlobal, "origin_easting", frame.to_map({})[1]);
  set(kGlobal, "azimuth_of_north_axis", frame.azimuth_at({}));
}

int CfFile::axis(int axis) {
  if (axes_[axis] >= 0) return axes_[axis];
  const Domain& domain = scenario_.domain;
  const char* name = std::array{"north", "east", "depth"}[axis];
  axes_[axis] = add_dimension(name, domain.nodes[axis]);
  std::vector<double> positions(domain.nodes[axis]);
  for (int node = 0; node < domain.nodes[axis]; ++node)
    positions[node] = domain.position(axis, node);
  const int variable = add_values(name, {axes_[axis]}, fmt::format("{} ({})", name, "xyz"[axis]),
                                  "m", std::move(positions));
  set(variable, "standard_name",
      std::array{"projection_y_coordinate", "projection_x_coordinate", "depth"}[axis]);
  set(variable, "axis", std::string(1, "YXZ"[axis]));
  if (axis == 2) set(variable, "positive", "down");
  return axes_[axis];
}

int CfFile::add_time(std::size_t size) {
  const int dimension = add_dimension("time", size);
  describe_time(add_quantity("time", Type::real, {dimension}, "time", time_units()));
  return dimension;
}

void CfFile::add_time_span(double begin, double end) {
  const int variable = add_values("time", {}, "time", time_units(), {end});
  describe_time(variable);
  set(variable, "bounds", "time_bounds");
  waiting_.push_back(
      {add_variable("time_bounds", Type::real, {add_dimension("bound", 2)}), {begin, end}});
}

std::string CfFile::time_units() const {
  return "seconds since " + format_instant(epoch_of(scenario_));
}

void CfFile::describe_time(int variable) {
  set(variable, "standard_name", "time");
  set(variable, "axis", "T");
  set(variable, "calendar", "proleptic_gregorian");
}

int CfFile::add_quantity(const std::string& name, Type type, const std::vector<int>& dimensions,
                         const std::string& long_name, const std::string& units) {
  const int variable = add_variable(name, type, dimensions);
  set(variable, "long_name", long_name);
  set(variable, "units", units);
  return variable;
}

int CfFile::add_values(const std::string& name, const std::vector<int>& dimensions,
                       const std::string& long_name, const std::string& units,
                       std::vector<double> values) {
  return waiting_
      .emplace_back(add_quantity(name, Type::real, dimensions, long_name, units), std::move(values))
      .first;
}

int CfFile::add_component(const std::string& name, const std::vector<int>& dimensions,
                          Quantity quantity, int component) {
  const QuantityNames names = names_of(quantity);
  if (quantity == Quantity::strain)
    return add_quantity(name, Type::single, dimensions, "strain, with x north, y east and z down",
                        names.unit);
  if (names.count == 1) return add_quantity(name, Type::single, dimensions, names.name, names.unit);
  return add_quantity(name, Type::single, dimensions,
                      fmt::format("{} along the {} axis", names.name,
                                  std::array{"north", "east", "depth (downward)"}[component]),
                      names.unit);
}

void CfFile::place_on_earth(int variable) {
  const Domain& domain = scenario_.domain;
  if (!domain.frame.origin()) return;
  set(variable, "grid_mapping", "crs");
  if (std::exchange(has_earth_, true)) return;
  const int crs = add_values("crs", {}, "projection", "1", {0});
  set(crs, "grid_mapping_name", "transverse_mercator");
  set(crs, "latitude_of_projection_origin", domain.frame.origin()->latitude);
  set(crs, "longitude_of_central_meridian", domain.frame.origin()->longitude);
  set(crs, "scale_factor_at_central_meridian", 1);
  set(crs, "false_easting", 0.0);
  set(crs, "false_northing", 0.0);
  set(crs, "semi_major_axis", 6'378'137);
  set(crs, "inverse_flattening", 298.257223563);
}

void CfFile::begin_data() {
  end_definitions();
  for (const auto& [variable, values] : std::exchange(waiting_, {})) {
    const Sizes count = shape_of(variable);
    write(variable, Sizes(count.size()), count, values.data());
  }
}

}  // namespace starquake
