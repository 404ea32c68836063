#include "formats/case/points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/common/location.hpp"

namespace starquake {
namespace {

constexpr int kMaxSpread = 1'000'000;
constexpr std::size_t kMaxNameBytes = 200;

bool is_pair(const Key<Position>& key) { return std::holds_alternative<Pair>(key.value); }

Vec3 position_within(const Key<Position>& key, const Domain& domain, const std::string& owner) {
  const auto [typed, text] = std::visit(
      [](const auto& given) {
        Vec3 point{};
        std::ranges::copy(given, point.begin());
        return std::pair(point, fmt::format("{}", fmt::join(given, ", ")));
      },
      *key);
  const Vec3 position = on_terrain(domain, typed, is_pair(key) ? Datum::ground : Datum::sea_level);
  if (const std::optional<std::string> fault = fault_of_position(position, domain))
    key.refuse(fmt::format("= [{}]{} {}", text, owner, *fault));
  return position;
}

}  // namespace

Vec3 on_terrain(const Domain& domain, Vec3 point, Datum datum) {
  if (!domain.terrain) return point;
  const bool is_afloat =
      datum == Datum::surface && point[2] != 0 && domain.terrain->is_wet({point[0], point[1]});
  point[2] = datum == Datum::sea_level || is_afloat ? domain.terrain->settled(point, domain.spacing)
                                                    : domain.ground_at(point) + point[2];
  return point;
}

Vec3 shot_on_terrain(const Domain& domain, const Station& shot, bool has_pressure) {
  const bool is_event = shot.is_geographic && shot.elevation == 0 && shot.position[2] != 0;
  return on_terrain(domain, shot.position,
                    shot.has_z || is_event ? Datum::sea_level
                    : has_pressure         ? Datum::surface
                                           : Datum::ground);
}

bool lies_on_ground(const PointKeys& keys) {
  return is_pair(keys.position) || is_pair(keys.line.from) || is_pair(keys.grid.from);
}

std::optional<std::string> fault_of_position(const Vec3& point, const Domain& domain) {
  const std::optional<int> axis = domain.outside_along(point);
  if (domain.terrain && axis.value_or(2) == 2 && domain.is_in_air(point)) {
    return fmt::format(
        "is in the air: z is down, and the surface there lies at z = {:.6g} m. x and y alone put a "
        "point on the ground",
        domain.surface_at(point));
  }
  if (!axis) return std::nullopt;
  return fmt::format("is outside the domain, where {} runs from {:.10g} to {:.10g} m",
                     std::array{"x", "y", "z (depth)"}[*axis], domain.corner[*axis],
                     domain.end(*axis));
}

Vec3 read_position(const PointKeys& keys, const Domain& domain, Datum datum,
                   const std::string& owner) {
  if (keys.position || !(keys.latitude || keys.longitude)) {
    const Vec3 position = position_within(keys.position, domain, owner);
    exclude("position", keys.latitude, keys.longitude, keys.depth);
    return position;
  }
  const Place& place = keys.latitude.place;
  return position_in(domain, checked_location(*keys.latitude, *keys.longitude, place),
                     datum == Datum::sea_level ? *keys.depth : keys.depth.value_or(0), place,
                     datum);
}

Vec3 position_in(const Domain& domain, const LatLon& location, double depth, const Place& place,
                 Datum datum) {
  const auto [x, y] = project(domain.frame, location, place);
  const Vec3 position = on_terrain(domain, {x, y, depth}, datum);
  if (const std::optional<std::string> fault = fault_of_position(position, domain)) {
    throw InputError(
        place,
        fmt::format(
            "latitude {:.10g}, longitude {:.10g} lies at [{:.1f}, {:.1f}, {:.10g}], which {}",
            location.latitude, location.longitude, x, y, position[2], *fault));
  }
  return position;
}

std::vector<Vec3> read_spread(const PointKeys& keys, const Domain& domain,
                              const std::string& owner) {
  const bool is_grid = keys.grid.is_given;
  exclude(is_grid ? "grid" : "line", keys.depth);
  const SpreadKeys& spread = is_grid ? keys.grid : keys.line;
  const Vec3 from = position_within(spread.from, domain, owner);
  const Vec3 to = position_within(spread.to, domain, owner);
  if (is_pair(spread.to) != is_pair(spread.from))
    spread.to.refuse("and from must both have a z, or both lie on the ground");
  if (std::holds_alternative<Pair>(*spread.count) != is_grid)
    spread.count.refuse(is_grid ? "must be a list of 2 numbers" : "must be a number");
  const Pair given =
      is_grid ? std::get<Pair>(*spread.count) : Pair{std::get<double>(*spread.count), 1};
  const std::array count{whole(spread.count, given[0], 1, kMaxSpread),
                         whole(spread.count, given[1], 1, kMaxSpread)};
  if (given[0] * given[1] > kMaxSpread)
    spread.count.refuse(fmt::format("makes more than {} points", kMaxSpread));
  std::vector<Vec3> points;
  for (int n = 0; n < count[0] * count[1]; ++n) {
    const auto along = [&](int axis) {
      const bool across = is_grid && axis == 1;
      return from[axis] + (to[axis] - from[axis]) * (across ? n % count[1] : n / count[1]) /
                              std::max(1, count[across ? 1 : 0] - 1);
    };
    points.push_back(is_pair(spread.from)
                         ? on_terrain(domain, {along(0), along(1), 0}, Datum::ground)
                         : on_terrain(domain, {along(0), along(1), along(2)}));
    if (const std::optional<std::string> fault = fault_of_position(points.back(), domain))
      spread.refuse(
          fmt::format("has a point at [{:.8g}], which {}", fmt::join(points.back(), ", "), *fault));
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
