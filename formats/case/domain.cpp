#include "formats/case/domain.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/case/physics.hpp"
#include "formats/common/location.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

Frame read_frame(const OriginKeys& keys) {
  if (keys.latitude || keys.longitude) {
    exclude("latitude and longitude", keys.easting, keys.northing, keys.azimuth);
    return Frame::geographic(checked_location(*keys.latitude, *keys.longitude, keys.place));
  }
  return Frame::surveyed(*keys.easting, *keys.northing,
                         keys.azimuth ? within(keys.azimuth, -360, 360) : 0);
}

}  // namespace

Boundaries read_boundaries(const BoundaryKeys& keys, const Physics::Waves& waves,
                           Warnings& warnings) {
  Boundaries boundaries;
  if (keys.top) boundaries.free_surface = choice(keys.top, {"free", "absorbing"}) == "free";
  if (keys.sides) {
    const char* closed = waves.closed_sides;
    const std::string given = lower_case(*keys.sides);
    if (given != closed && (given == "free" || given == "rigid")) {
      keys.sides.refuse(fmt::format(
          R"(= "{}" {}. Use "{}" or "absorbing".)", *keys.sides,
          needs_physics([&](const Physics& other) { return given == other.waves->closed_sides; }),
          closed));
    }
    boundaries.closed_sides = choice(keys.sides, {"absorbing", closed}) == closed;
  }
  if (keys.absorbing_cells) {
    boundaries.has_given_cells = true;
    const bool used = !boundaries.free_surface || !boundaries.closed_sides;
    boundaries.absorbing_cells = whole(keys.absorbing_cells, used ? 1 : 0, kMaxAbsorbingCells);
    if (used && waves.doubt_about_layers != nullptr) {
      if (const auto doubt = waves.doubt_about_layers(boundaries.absorbing_cells))
        warnings.push_back(keys.absorbing_cells.place.describe(*doubt));
    }
  }
  return boundaries;
}

Vec3 read_extent(const DomainKeys& keys) {
  keys.require();
  Vec3 extent{0, 0, positive(keys.depth)};
  for (const int axis : {0, 1}) {
    const Key<Pair>& range = axis == 0 ? keys.x : keys.y;
    const auto [low, high] = *range;
    if (high <= low)
      range.refuse(fmt::format("= [{:g}, {:g}] must run from low to high", low, high));
    extent[axis] = high - low;
  }
  return extent;
}

bool read_coarsen(const DomainKeys& keys) {
  if (!keys.coarsen) return true;
  if (const bool* given = std::get_if<bool>(&*keys.coarsen)) return *given;
  const auto* text = std::get_if<std::string>(&*keys.coarsen);
  if (text == nullptr) keys.coarsen.refuse(R"(must be "auto" or false)");
  choice(keys.coarsen, *text, {"auto"});
  return true;
}

Domain read_domain(const DomainKeys& keys, double spacing, const Boundaries& boundaries) {
  const Vec3 extent = read_extent(keys);
  const Number& chooser = keys.spacing ? keys.spacing : keys.max_frequency;
  Domain domain{
      .corner = {(*keys.x)[0], (*keys.y)[0], 0}, .spacing = spacing, .place = chooser.place};
  if (keys.origin) domain.frame = read_frame(keys.origin);

  // The allowance keeps a range that ends on a node, up to rounding, from growing.
  const auto nodes = [&](int axis) { return std::ceil(extent[axis] / domain.spacing - 1e-7) + 1; };
  for (int axis = 0; axis < 3; ++axis) {
    if (nodes(axis) > kMaxAxisPoints) {
      const double bytes = nodes(0) * nodes(1) * nodes(2) * 9 * sizeof(float);
      chooser.refuse(fmt::format(
          "= {:g} {} gives a grid of {:g} x {:g} x {:g} points and over {} of memory; the limit is "
          "{} points per axis",
          *chooser, keys.spacing ? "m" : "Hz", nodes(0), nodes(1), nodes(2), format_bytes(bytes),
          kMaxAxisPoints));
    }
    domain.nodes[axis] = static_cast<int>(nodes(axis));
  }

  const int least = kMinDepthPoints - boundaries.cells_before(2) - boundaries.cells_after();
  if (domain.nodes[2] < least || extent[2] < domain.spacing / 2) {
    keys.depth.refuse(fmt::format(
        "= {:g} m is too shallow for {:g} m spacing; it must be at least {:g} m. Lengths are in m, "
        "not km.",
        extent[2], domain.spacing, std::max(1, least - 1) * domain.spacing));
  }
  return domain;
}

}  // namespace starquake
