#include "formats/case/terrain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "formats/case/physics.hpp"
#include "formats/topography/elevation_model.hpp"

namespace starquake {
namespace {

/// A sea that is nowhere deeper than this share of a cell changes the motion by under 0.5%.
constexpr double kThinnestSea = 0.01;

void refuse_too_wide(const Domain& domain, const Place& place) {
  const double columns =
      (domain.nodes[0] + 2.0 * Ground::kReadCells) * (domain.nodes[1] + 2.0 * Ground::kReadCells);
  if (columns <= Ground::kMostColumns) return;
  throw InputError(place, fmt::format("a spacing of {:g} m gives {:.3g} columns; the limit for an "
                                      "uneven ground is {:g}",
                                      domain.spacing, columns, Ground::kMostColumns));
}

void refuse_ground_below(const Ground& ground, const Domain& domain, const Number& depth) {
  const double lowest = ground.in_domain().bottom;
  if (lowest + domain.spacing <= domain.end(2)) return;
  const std::string where = ground.is_level()
                                ? ""
                                : fmt::format(" at x = {:.0f}, y = {:.0f} m",
                                              ground.lowest_place()[0], ground.lowest_place()[1]);
  depth.refuse(fmt::format(
      "= {:g} m counts from z = 0, and leaves no solid under the ground, which lies at z = {:.0f} "
      "m{}. Deepen the domain.",
      *depth, lowest, where));
}

void require_terrain_physics(const Entry& key, const Scenario& scenario) {
  if (!key || scenario.physics->waves->has_zones) return;
  key.refuse(needs_physics([](const Physics& other) { return other.waves->has_zones; }) +
             ". A fluid's top is flat.");
}

std::shared_ptr<const Medium> read_ocean(const OceanKeys& keys) {
  const auto value = [](const Number& key, double usual) {
    return key ? within(key, usual / 2, 2 * usual) : usual;
  };
  return std::make_shared<LayeredMedium>(std::vector<Layer>{
      {0,
       {.vp = value(keys.vp, kSeaWater.vp), .density = value(keys.density, kSeaWater.density)}}});
}

Terrain terrain_of(const Sea& sea, const Domain& domain) {
  if (!sea.floor) return {Ground(sea.depth)};
  refuse_too_wide(domain, sea.place);
  return {Ground(domain, sea.floor), sea.floor};
}

}  // namespace

void read_topography(const Description& keys, Scenario& scenario, Warnings& warnings) {
  require_terrain_physics(keys.topography, scenario);
  require_terrain_physics(keys.ocean, scenario);
  if (!keys.topography) {
    if (keys.ocean)
      keys.ocean.refuse(
          "needs a [topography] for its floor. A level sea is a [[layer]] with vs = 0.");
    return;
  }
  Domain& domain = scenario.domain;
  refuse_too_wide(domain, keys.topography.place);
  const MapWindow window{.low = {domain.corner[0], domain.corner[1]},
                         .high = {(*keys.domain.x)[1], (*keys.domain.y)[1]},
                         .margin = (Ground::kReadCells + 1) * domain.spacing,
                         .finest = domain.spacing / 2};
  const Ground::Depths depth =
      [model = std::shared_ptr(read_elevations(keys.topography, domain.frame, window, warnings))](
          const Vec2& point) { return 0 - model->at(point); };
  domain.terrain = std::make_shared<Terrain>(Terrain{Ground(domain, depth), depth});
  const Ground& ground = domain.terrain->ground;
  refuse_ground_below(ground, domain, keys.domain.depth);
  const double above = std::max(0.0, std::ceil(-ground.in_domain().top / domain.spacing));
  if (domain.nodes[2] + above > kMaxAxisPoints)
    keys.topography.refuse(fmt::format("reaches {:g} cells above z = 0, which is too many", above));
  domain.corner[2] = 0 - above * domain.spacing;
  domain.nodes[2] += static_cast<int>(above);
}

void read_water(const Description& keys, const std::optional<Sea>& sea, Scenario& scenario,
                Warnings& warnings) {
  Domain& domain = scenario.domain;
  if (!domain.terrain && !sea) return;
  Terrain terrain = domain.terrain ? *domain.terrain : terrain_of(*sea, domain);
  const Ground& ground = terrain.ground;
  refuse_ground_below(ground, domain, keys.domain.depth);
  const bool has_own_water = keys.ocean.vp || keys.ocean.density || !sea;
  if (keys.ocean || sea) terrain.water = has_own_water ? read_ocean(keys.ocean) : sea->water;

  const Place place = keys.ocean || !sea ? keys.ocean.place : sea->place;
  const double deepest = ground.in_domain().bottom;
  if (terrain.water && deepest < kThinnestSea * domain.spacing) {
    warnings.push_back(place.describe(
        deepest <= 0 ? "the ground lies nowhere below z = 0, so there is no sea."
                     : fmt::format("the sea is at most {:.2g} m deep, which is thin against the "
                                   "waves, so it is left out.",
                                   deepest)));
    terrain.water = nullptr;
  } else if (sea && keys.topography) {
    warnings.push_back(sea->place.describe(
        "the model's water ends on the [topography], and the solid under it reaches up to there."));
  } else if (!terrain.water && domain.frame.origin() && deepest > domain.spacing / 10) {
    warnings.push_back(keys.topography.place.describe(fmt::format(
        "the ground reaches {:.0f} m below sea level, and is dry there. An [ocean] fills it.",
        deepest)));
  }
  const bool is_all_wet = terrain.water && ground.top() > 0;
  if (!scenario.boundaries.free_surface && !is_all_wet) {
    keys.boundaries.top.refuse(fmt::format(
        R"(= "absorbing" needs a sea over all the ground, which rises to z = {:.0f} m in or by the )"
        R"(domain. Use "free".)",
        ground.top()));
  }
  const bool is_plain = !terrain.water && ground.is_level() && ground.top() == 0;
  domain.terrain = is_plain ? nullptr : std::make_shared<Terrain>(std::move(terrain));
}

void refuse_misplaced_sources(const Survey& survey) {
  const Domain& domain = survey.common.domain;
  if (!domain.has_water()) return;
  for (const Shot& shot : survey.shots) {
    for (const Source& source : shot.sources) {
      const Vec3& at = source.position;
      const bool has_pressure = source.pressure != 0;
      if (has_pressure ? domain.is_in_water(at) : domain.is_in_solid(at)) continue;
      throw InputError(
          source.place,
          fmt::format(
              "the source at [{:.8g}] lies in the {}, and the ground there at z = {:.6g} m. {}",
              fmt::join(at, ", "), has_pressure ? "ground" : "water", domain.ground_at(at),
              has_pressure
                  ? "A pressure needs water; an explosion in the ground is a moment_tensor."
                  : "Depths count from sea level, so lower it. An air gun has a pressure."));
    }
  }
}

}  // namespace starquake
