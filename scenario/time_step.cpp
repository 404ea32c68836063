// The members of Scenario that tell how long a step may be.

#include <algorithm>
#include <cmath>

#include "scenario/scenario.hpp"

namespace starquake {
namespace {

/// The Courant number that an interface between zones bears.
constexpr double kMostAtInterface = 0.48;
/// The levels to each side whose material and spacing a level's differences feel.
constexpr double kFeltLevels = 2;

/// That of cubic cells which need the same time step as those at a level of a zone.
double even_spacing(const Scenario& scenario, int zone, double level) {
  const double across = scenario.zoning.ratio(zone) * scenario.domain.spacing;
  const double down = scenario.zoning.depths(zone).spacing_at(std::max(0.0, level - kFeltLevels));
  return across / std::sqrt((2 + std::max(1.0, std::pow(across / down, 2))) / 3);
}

}  // namespace

double Scenario::fastest_vp(const MediumBounds& bounds) const {
  constexpr double kSpare = 1.005;  // the longest step is that far from the scheme's own limit
  const bool feels_points = physics->waves && physics->waves->feels_points(*this);
  return feels_points && bounds.vp_max_in_cells > kSpare * bounds.vp_max ? bounds.vp_max_in_cells
                                                                         : bounds.vp_max;
}

double Scenario::top_speed(const MediumBounds& bounds) const {
  double speed = bounds.vp_max;
  for (const Material& fastest : bounds.fastest_by_q) {
    if (attenuation && fastest.qp > 0) speed = std::max(speed, attenuation->unrelaxed(fastest).vp);
  }
  return fastest_vp(bounds) / bounds.vp_max * speed;
}

double Scenario::limiting_speed() const {
  if (zoning.is_uniform()) return top_speed(medium->bounds());
  double speed = 0;
  for (int zone = 0; zone < zoning.count(); ++zone) {
    const int cells = zoning.zones[zone].cells;
    const LevelDepths depths = zoning.depths(zone);
    // Each level stands for all below it, which only crowding makes a difference to.
    const bool is_crowded = zone == 0 && zoning.crowding < 1;
    const int last =
        is_crowded ? std::min(cells, static_cast<int>(4 * LevelDepths::kCrowdedLevels)) : 0;
    for (int level = 0; level <= last; ++level) {
      const double bottom = level < last && level + kFeltLevels < cells
                                ? depths.depth_at(level + kFeltLevels)
                            : zone + 1 < zoning.count() ? zoning.zones[zone].bottom
                                                        : HUGE_VAL;
      speed = std::max(speed, top_speed(medium->bounds_between(zoning.top(zone), bottom)) *
                                  domain.spacing / even_spacing(*this, zone, level));
    }
  }
  return speed;
}

double Scenario::default_time_step() const {
  return physics->courant(*this).usual * domain.spacing / limiting_speed();
}

double Scenario::longest_time_step() const {
  return std::min(physics->courant(*this).most, zoning.count() > 1 ? kMostAtInterface : HUGE_VAL) *
         domain.spacing / limiting_speed();
}

std::vector<double> Scenario::allowed_vp(int zone, int levels) const {
  if (zoning.is_uniform()) return {fastest_vp(medium->bounds()) * longest_time_step() / time_step};
  const MediumBounds bounds = medium->bounds_between(zoning.top(zone), zoning.zones[zone].bottom);
  const double courant = longest_time_step() * limiting_speed() / domain.spacing;
  std::vector<double> speeds(levels);
  for (int level = 0; level < levels; ++level) {
    speeds[level] = fastest_vp(bounds) / top_speed(bounds) * courant *
                    even_spacing(*this, zone, level) / time_step;
  }
  return speeds;
}

}  // namespace starquake
