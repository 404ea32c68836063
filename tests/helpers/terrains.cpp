#include "tests/helpers/terrains.hpp"

#include <cmath>
#include <stdexcept>

#include "scenario/medium/sea.hpp"
#include "scenario/terrain/water_zone.hpp"
#include "scenario/zone_choice.hpp"
#include "support/text/sizes.hpp"

namespace starquake::test {
namespace {

Ground::Depths random_ground(Dice& dice, const TerrainKind& kind) {
  const double mean = kind.landscape == Landscape::hills ? dice.real(-300, 100)
                      : kind.landscape == Landscape::coast
                          ? 40
                          : dice.real(500, 1700) + 100 * kind.more_levels;
  const double height = kind.landscape == Landscape::level_sea ? 0 : 110 * kind.slope;
  const std::array phases{dice.real(0, 6), dice.real(0, 6)};
  return [=](const Vec2& at) {
    return mean + height * (std::sin(at[0] / 170 + at[1] / 410 + phases[0]) +
                            std::sin(at[1] / 130 - at[0] / 530 + phases[1]));
  };
}

void add_solid_zones(Dice& dice, const TerrainKind& kind, Scenario& scenario) {
  const int ratio = kind.ratio;
  Zoning& zoning = scenario.zoning = zoning_of_terrain(scenario);
  zoning.crowding = dice.coin() ? dice.real(0.5, 1) : 0.75;
  const int others = zoning.has_water ? 3 : 2;
  const int cells =
      round_up(dice.between(16, 30) + kind.more_levels + others, Zoning::kLevelsAtOnce) - others;
  double depth =
      100 * std::floor(zoning.ground / 100 + LevelDepths::crowded(cells, zoning.crowding));
  zoning.zones.push_back({1, cells, depth});
  if (zoning.is_curved || ratio > 1) {
    depth += 1400 * ratio;
    zoning.zones.push_back({ratio, 14, depth});
  }
  scenario.domain.nodes[2] = static_cast<int>((depth - scenario.domain.corner[2]) / 100) + 1;
}

}  // namespace

void set_terrain(Scenario& scenario, const Ground::Depths& depth, bool has_water) {
  Domain& domain = scenario.domain;
  Terrain terrain{Ground(domain, depth), depth};
  if (has_water)
    terrain.water = std::make_shared<LayeredMedium>(std::vector<Layer>{{0, kSeaWater}});
  const double above = std::max(0.0, std::ceil(-terrain.ground.in_domain().top / domain.spacing));
  domain.corner[2] = -above * domain.spacing;
  domain.nodes[2] += static_cast<int>(above);
  domain.terrain = std::make_shared<Terrain>(std::move(terrain));
}

void fit_zones(Scenario& scenario, double duration) {
  Survey survey{scenario};
  survey.common.boundaries.has_given_cells = true;
  scenario.zoning = finest_zoning(survey);
  scenario.time_step = scenario.default_time_step();
  scenario.set_duration(duration);
}

Scenario random_terrain_scenario(Dice& dice, const TerrainKind& kind) {
  const auto across = [&] {
    return kind.ratio * (dice.between(6 / kind.ratio, 13 / kind.ratio) + kind.more_columns) + 1;
  };
  Scenario scenario = random_scenario(dice, {across(), across(), 70 + 2 * kind.more_levels},
                                      kind.gridded, kind.lossy);
  const bool is_all_wet =
      kind.landscape == Landscape::level_sea || kind.landscape == Landscape::deep_sea;
  scenario.boundaries = {kind.is_closed || !is_all_wet || dice.coin(),
                         kind.is_closed || dice.coin(), dice.between(1, 4)};
  set_terrain(scenario, random_ground(dice, kind), kind.landscape != Landscape::hills);
  add_solid_zones(dice, kind, scenario);
  thin_water(scenario, std::nullopt);
  const Domain& domain = scenario.domain;
  if (!scenario.zoning.fits(domain, scenario.boundaries))
    throw std::logic_error("the zones do not fit");
  scenario.time_step = scenario.output_interval = scenario.default_time_step();
  scenario.set_duration(4.25 * scenario.time_step);
  scenario.steps = scenario.steps_in_duration;

  // The first of each lies on the ground, and the second in the water if there is any.
  const auto place = [&](Vec3& at, std::size_t n) {
    const double ground = domain.ground_at(at);
    const bool is_afloat = n % 3 == 1 && domain.has_water() && ground > 0;
    at[2] = n == 0 ? ground : is_afloat ? dice.real(0, ground) : dice.real(ground, domain.end(2));
    return is_afloat;
  };
  for (std::size_t n = 0; n < scenario.sources.size(); ++n) {
    Source& source = scenario.sources[n];
    if (place(source.position, n))
      source = {
          .position = source.position, .pressure = 1e9, .time_function = source.time_function};
  }
  for (std::size_t n = 0; n < scenario.receivers.size(); ++n)
    place(scenario.receivers[n].position, n);
  if (domain.has_water() && dice.coin()) {
    scenario.output.quantity = Quantity::pressure;
    scenario.output.has_hydrophones = true;
  }
  return scenario;
}

Scenario random_terrain_scenario(Dice& dice, unsigned seed) {
  return random_terrain_scenario(dice, {.landscape = static_cast<Landscape>(seed % 4),
                                        .ratio = 1 + static_cast<int>(seed % 5) / 2,
                                        .gridded = seed / 4 % 2 == 0,
                                        .lossy = seed % 3 == 0});
}

}  // namespace starquake::test
