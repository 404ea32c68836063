#include "formats/case_points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/location.hpp"

namespace starquake {
namespace {

constexpr int kMaxSpread = 1'000'000;
constexpr std::size_t kMaxNameBytes = 200;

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

std::vector<Vec3> read_spread(const TomlTable& table, const Domain& domain,
                              const std::string& owner) {
  const bool is_grid = table.has("grid");
  const char* key = is_grid ? "grid" : "line";
  table.exclude({"depth"}, key);
  const TomlTable spread = table.table(key);
  spread.allow_only({"from", "to", "count"});
  const Vec3 from = read_position(spread, "from", domain, owner);
  const Vec3 to = read_position(spread, "to", domain, owner);
  const std::vector<int> count = is_grid ? spread.integers("count", 2, 1, kMaxSpread)
                                         : std::vector{spread.integer("count", 1, kMaxSpread), 1};
  if (1.0 * count[0] * count[1] > kMaxSpread)
    spread.refuse("count", fmt::format("makes more than {} points", kMaxSpread));
  std::vector<Vec3> points;
  for (int n = 0; n < count[0] * count[1]; ++n) {
    const auto along = [&](int axis) {
      const bool across = is_grid && axis == 1;
      return from[axis] + (to[axis] - from[axis]) * (across ? n % count[1] : n / count[1]) /
                              std::max(1, count[across ? 1 : 0] - 1);
    };
    points.push_back({along(0), along(1), along(2)});
  }
  return points;
}

std::string numbered(const std::string& name, std::size_t point) {
  return fmt::format("{}{:04}", name, point + 1);
}

std::optional<std::string> fault_of_name(const std::string& name) {
  if (name.empty() || name.size() > kMaxNameBytes)
    return fmt::format("must be 1 to {} bytes long", kMaxNameBytes);
  if (std::any_of(name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }))
    return "must not hold control characters";
  if (name.find_first_of("/\\") == std::string::npos && name != "." && name != "..")
    return std::nullopt;
  return fmt::format(
      "= \"{}\" cannot name a file inside the output folder. Use no / or \\, and neither \".\" nor "
      "\"..\".",
      name);
}

}  // namespace starquake
