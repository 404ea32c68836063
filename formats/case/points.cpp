#include "formats/case/points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/common/location.hpp"

namespace starquake {
namespace {

constexpr int kMaxSpread = 1'000'000;
constexpr std::size_t kMaxNameBytes = 200;

Vec3 position_within(const Key<Triple>& key, const Domain& domain, const std::string& owner) {
  if (const std::optional<std::string> fault = fault_of_position(*key, domain))
    key.refuse(fmt::format("= [{}]{} {}", fmt::join(*key, ", "), owner, *fault));
  return *key;
}

}  // namespace

std::optional<std::string> fault_of_position(const Vec3& point, const Domain& domain) {
  const std::optional<int> axis = domain.outside_along(point);
  if (!axis) return std::nullopt;
  return fmt::format("is outside the domain, where {} runs from {:.10g} to {:.10g} m",
                     std::array{"x", "y", "z (depth)"}[*axis], domain.corner[*axis],
                     domain.end(*axis));
}

Vec3 read_position(const PointKeys& keys, const Domain& domain, bool needs_depth,
                   const std::string& owner) {
  if (keys.position || !(keys.latitude || keys.longitude)) {
    const Vec3 position = position_within(keys.position, domain, owner);
    exclude("position", keys.latitude, keys.longitude, keys.depth);
    return position;
  }
  const Place& place = keys.latitude.place;
  return position_in(domain, checked_location(*keys.latitude, *keys.longitude, place),
                     needs_depth ? *keys.depth : keys.depth.value_or(0), place);
}

Vec3 position_in(const Domain& domain, const LatLon& location, double depth, const Place& place) {
  const auto [x, y] = project(domain.frame, location, place);
  if (const std::optional<std::string> fault = fault_of_position({x, y, depth}, domain)) {
    throw InputError(
        place,
        fmt::format(
            "latitude {:.10g}, longitude {:.10g} lies at [{:.1f}, {:.1f}, {:.10g}], which {}",
            location.latitude, location.longitude, x, y, depth, *fault));
  }
  return {x, y, depth};
}

std::vector<Vec3> read_spread(const PointKeys& keys, const Domain& domain,
                              const std::string& owner) {
  const bool is_grid = keys.grid.is_given;
  exclude(is_grid ? "grid" : "line", keys.depth);
  const SpreadKeys& spread = is_grid ? keys.grid : keys.line;
  const Vec3 from = position_within(spread.from, domain, owner);
  const Vec3 to = position_within(spread.to, domain, owner);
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
