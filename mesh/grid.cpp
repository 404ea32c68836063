#include "mesh/grid.hpp"

#include <cmath>

namespace starquake {

Grid::Grid(const Scenario& scenario, int of_zone)
    : size(scenario.zoning.size(of_zone, scenario.domain, scenario.boundaries)),
      zone(of_zone),
      ratio(scenario.zoning.ratio(zone)),
      fineness(scenario.zoning.fineness(zone)),
      spacing(ratio * scenario.domain.spacing),
      time_step(scenario.time_step),
      boundaries(scenario.boundaries),
      is_open{zone > 0, zone + 1 < scenario.zoning.count()},
      is_water(scenario.zoning.is_water(zone)),
      is_curved(scenario.zoning.is_curved && zone == scenario.zoning.ground_zone()),
      has_shapes(scenario.domain.terrain && zone <= scenario.zoning.ground_zone()),
      is_floor{scenario.zoning.has_water && zone == 1, is_water},
      first_shown(scenario.domain.corner[2]),
      has_older_scheme(scenario.has_older_scheme),
      has_older_weights(scenario.has_older_weights) {
  boundaries.free_surface = boundaries.free_surface && zone == 0;
  for (int axis = 0; axis < 3; ++axis) {
    absorbing[axis] = scenario.zoning.absorbing(zone, axis, scenario.boundaries);
    corner[axis] = scenario.domain.corner[axis] - absorbing[axis][0] * spacing;
  }
  if (is_open[0]) ratio_across[0] = ratio / scenario.zoning.ratio(zone - 1);
  if (is_open[1]) ratio_across[1] = scenario.zoning.ratio(zone + 1) / ratio;
  shown = {0, scenario.domain.nodes[2]};
  if (scenario.zoning.is_uniform()) return;
  depths = scenario.zoning.depths(zone);
  const auto first_below = [&](double depth) {
    return std::min(shown[1],
                    static_cast<int>((depth - first_shown) / scenario.domain.spacing + 1e-6) + 1);
  };
  // The water shares the levels of the ground's zone.
  const int lower = is_water ? 1 : zone;
  shown = {is_open[0] && !has_shapes ? first_below(scenario.zoning.top(zone)) : 0,
           lower + 1 < scenario.zoning.count() ? first_below(scenario.zoning.zones[lower].bottom)
                                               : shown[1]};
}

double Grid::position(int axis, double index) const {
  return axis == 2 && depths ? depths->depth_at(index - first(2)) : corner[axis] + index * spacing;
}

double Grid::index_at(int axis, double position) const {
  return axis == 2 && depths ? first(2) + depths->level_at(position)
                             : (position - corner[axis]) / spacing;
}

double Grid::level_spacing(double index) const {
  return depths ? depths->spacing_at(index - first(2)) / spacing : 1;
}

bool Grid::has_even_levels() const {
  return std::abs(level_spacing(first(2)) - 1) < 1e-9 &&
         std::abs(level_spacing(last(2)) - 1) < 1e-9;
}

}  // namespace starquake
