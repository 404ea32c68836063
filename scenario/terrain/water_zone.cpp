#include "scenario/terrain/water_zone.hpp"

#include <algorithm>
#include <cmath>

#include "support/text/sizes.hpp"

namespace starquake {
namespace {

// The least spacing of the levels lies between these shares of the domain's.
constexpr double kWidestShallows = 0.4;
constexpr double kClosestShallows = 0.15;

void set_thinnest(Zoning& zoning, double thickness, const Ground& ground) {
  zoning.thinnest_water = thickness;
  const auto [top, bottom] = zoning.span_under(0, ground.bottom());
  zoning.zones[0].bottom = bottom - top;
}

}  // namespace

Zoning zoning_of_terrain(const Scenario& scenario) {
  const Domain& domain = scenario.domain;
  if (!domain.terrain) return {};
  const Ground& ground = domain.terrain->ground;
  const double h = domain.spacing;
  Zoning zoning{.has_water = domain.has_water(),
                .is_curved = !ground.is_level(),
                .ground = ground.is_level() ? ground.top() : std::floor(ground.top() / h) * h};
  if (!zoning.has_water) return zoning;
  const int others = 2 + scenario.boundaries.cells_before(2);
  const auto least = static_cast<int>(std::clamp<double>(
      std::ceil(ground.bottom() / h), Zoning::kLeastFollowingCells, kMaxAxisPoints));
  const int cells = round_up(least + others, Zoning::kLevelsAtOnce) - others;
  zoning.zones.push_back({1, cells});
  set_thinnest(zoning, scenario.boundaries.free_surface ? kWidestShallows * cells * h : 0, ground);
  return zoning;
}

void thin_water(Scenario& scenario, std::optional<double> step) {
  // A sea whose levels all lie in it is exact, which is worth more than closer levels are.
  constexpr double kShareForExact = 0.5;
  constexpr double kShareForCloser = 0.95;
  Zoning& zoning = scenario.zoning;
  if (zoning.thinnest_water == 0) return;
  const Ground& ground = scenario.domain.terrain->ground;
  const double longest = scenario.default_time_step();
  const auto takes = [&](double thickness, double share) {
    const Zoning before = zoning;
    set_thinnest(zoning, thickness, ground);
    if (scenario.default_time_step() >= step.value_or(share * longest)) return true;
    zoning = before;
    return false;
  };
  if (ground.top() > 0 && takes(0, kShareForExact)) return;
  const double thinnest = kClosestShallows * zoning.zones[0].cells * scenario.domain.spacing;
  while (zoning.thinnest_water > thinnest && takes(0.9 * zoning.thinnest_water, kShareForCloser)) {
  }
}

}  // namespace starquake
