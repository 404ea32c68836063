#include "formats/case_points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/location.hpp"

namespace starquake {
namespace {

std::string range_along(const Domain& domain, int axis) {
  return fmt::format("is outside the domain, where {} runs from {:.10g} to {:.10g} m",
                     std::array{"x", "y", "z (depth)"}[axis], domain.corner[axis],
                     domain.end(axis));
}

}  // namespace

Vec3 read_vector(const TomlTable& table, std::string_view key) {
  const std::vector<double> values = table.numbers(key, 3);
  return {values[0], values[1], values[2]};
}

Vec3 read_position(const TomlTable& table, std::string_view key, const Domain& domain,
                   const std::string& owner) {
  const Vec3 position = read_vector(table, key);
  if (const std::optional<int> axis = domain.outside_along(position)) {
    table.refuse(key, fmt::format("= [{}]{} {}", fmt::join(position, ", "), owner,
                                  range_along(domain, *axis)));
  }
  return position;
}

Vec3 read_any_position(const TomlTable& table, const Domain& domain, bool needs_depth,
                       const std::string& owner) {
  if (table.has("position") || !(table.has("latitude") || table.has("longitude"))) {
    const Vec3 position = read_position(table, "position", domain, owner);
    table.exclude({"latitude", "longitude", "depth"}, "position");
    return position;
  }
  const Place place = table.place("latitude");
  return position_in(domain,
                     checked_location(table.number("latitude"), table.number("longitude"), place),
                     needs_depth ? table.number("depth") : table.number_or("depth", 0), place);
}

Vec3 position_in(const Domain& domain, const LatLon& location, double depth, const Place& place) {
  const auto [x, y] = project(domain.frame, location, place);
  if (const std::optional<int> axis = domain.outside_along({x, y, depth})) {
    throw InputError(
        place,
        fmt::format(
            "latitude {:.10g}, longitude {:.10g} lies at [{:.1f}, {:.1f}, {:.10g}], which {}",
            location.latitude, location.longitude, x, y, depth, range_along(domain, *axis)));
  }
  return {x, y, depth};
}

}  // namespace starquake
