#include "scenario/zoning.hpp"

#include <algorithm>
#include <cmath>

#include "scenario/scenario.hpp"
#include "support/text/sizes.hpp"

namespace starquake {

LevelDepths::LevelDepths(double top, const Zone& zone, double crowding)
    : top_(top),
      spacing_((zone.bottom - top) / crowded(zone.cells, crowding)),
      crowding_(crowding) {}

double LevelDepths::crowded(double level, double crowding) {
  return level - (1 - crowding) * kCrowdedLevels * std::tanh(level / kCrowdedLevels);
}

double LevelDepths::depth_at(double level) const {
  return top_ + spacing_ * crowded(level, crowding_);
}

double LevelDepths::level_at(double depth) const {
  constexpr int kIterations = 8;  // of Newton's method
  double level = (depth - top_) / spacing_;
  for (int n = 0; crowding_ < 1 && n < kIterations; ++n)
    level -= (depth_at(level) - depth) / spacing_at(level);
  return level;
}

double LevelDepths::spacing_at(double level) const {
  return spacing_ * (1 - (1 - crowding_) * (1 - std::pow(std::tanh(level / kCrowdedLevels), 2)));
}

int Zoning::zone_at(double depth) const {
  int zone = ground_zone();
  while (zone + 1 < count() && depth > zones[zone].bottom) ++zone;
  return zone;
}

std::array<double, 2> Zoning::span_under(int zone, double ground_depth) const {
  if (!is_water(zone))
    return {zone == ground_zone() ? ground_depth : top(zone), zones[zone].bottom};
  // A parabola leads from the least thickness to the sea's own.
  const double over = std::max(0.0, ground_depth - thinnest_water / 2);
  if (over >= thinnest_water) return {0, ground_depth};
  return {ground_depth - thinnest_water - over * over / (2 * thinnest_water), ground_depth};
}

LevelDepths Zoning::depths_under(int zone, double ground_depth) const {
  const auto [own_top, bottom] = span_under(zone, ground_depth);
  return {own_top, {ratio(zone), zones[zone].cells, bottom}, zone == ground_zone() ? crowding : 1};
}

std::array<int, 3> Zoning::nodes(int zone, const Domain& domain) const {
  if (is_uniform()) return domain.nodes;
  const auto along = [&](int axis) {
    return divide_up(domain.nodes[axis] - 1, widest_ratio()) * fineness(zone) + 1;
  };
  return {along(0), along(1), zones[zone].cells + 1};
}

std::array<int, 2> Zoning::absorbing(int zone, int axis, const Boundaries& boundaries) const {
  if (axis < 2)
    return {boundaries.cells_before(axis) * fineness(zone),
            boundaries.cells_after() * fineness(zone)};
  return {zone == 0 ? boundaries.cells_before(2) : 0,
          zone + 1 == count() ? boundaries.cells_after() : 0};
}

std::array<int, 3> Zoning::size(int zone, const Domain& domain,
                                const Boundaries& boundaries) const {
  std::array<int, 3> all = nodes(zone, domain);
  for (int axis = 0; axis < 3; ++axis) {
    const auto [before, after] = absorbing(zone, axis, boundaries);
    all[axis] += before + after;
  }
  all[2] += (zone > 0 ? 1 : 0) + (zone + 1 < count() ? 1 : 0);
  return all;
}

std::array<int, 3> Zoning::size(const Domain& domain, const Boundaries& boundaries) const {
  std::array<int, 3> all = size(0, domain, boundaries);
  for (int zone = 1; zone < count(); ++zone) all[2] += size(zone, domain, boundaries)[2];
  return all;
}

double Zoning::points(const Domain& domain, const Boundaries& boundaries) const {
  double sum = 0;
  for (int zone = 0; zone < count(); ++zone) {
    const auto [nx, ny, nz] = size(zone, domain, boundaries);
    sum += 1.0 * nx * ny * nz;
  }
  return sum;
}

bool Zoning::fits_terrain(const Domain& domain, const Boundaries& boundaries) const {
  if (!domain.terrain) return !has_open_ground() && ground == 0;
  const Ground& own = domain.terrain->ground;
  if (is_uniform() || count() <= ground_zone() + (is_curved ? 1 : 0) ||
      has_water != (domain.terrain->water != nullptr) || is_curved == own.is_level())
    return false;
  if (!(is_curved ? ground <= own.top() && zones[ground_zone()].bottom > own.bottom()
                  : ground == own.top()))
    return false;
  if (has_water && !(thinnest_water > 0 || (thinnest_water == 0 && own.top() > 0))) return false;
  for (int zone = 0; zone < ground_zone() + (is_curved ? 1 : 0); ++zone) {
    if (zones[zone].cells < kLeastFollowingCells ||
        size(zone, domain, boundaries)[2] > kMostFollowingLevels)
      return false;
  }
  return true;
}

bool Zoning::fits(const Domain& domain, const Boundaries& boundaries) const {
  constexpr double kMostStretch = 1.25;  // of the levels' spacing, either way
  if (!fits_terrain(domain, boundaries)) return false;
  if (is_uniform()) return crowding == 1;
  if (!(crowding >= kLeastCrowding && crowding <= 1) ||
      (crowding < 1 && !boundaries.free_surface && !has_water))
    return false;
  for (int zone = 0; zone < count(); ++zone) {
    const auto& [own, cells, bottom] = zones[zone];
    const int above = zone == 0 ? 1 : zones[zone - 1].ratio;
    const bool may_stay = is_curved && zone == ground_zone() + 1;
    const bool follows = zone <= ground_zone()
                             ? own == 1
                             : own == 2 * above || own == 3 * above || (may_stay && own == 1);
    if (!follows || own > kMostRatio || cells < kMinDepthPoints - 1 || cells > kMaxAxisPoints)
      return false;
    const double stretch = depths(zone).spacing_at(HUGE_VAL) / (own * domain.spacing);
    if (!(stretch <= kMostStretch && (is_water(zone) ? stretch > 0 : stretch * kMostStretch >= 1)))
      return false;
  }
  for (int zone = 0; count() > 1 && zone < count(); ++zone) {
    const int levels = size(zone, domain, boundaries)[2];
    const bool has_one_below = zone + 1 < count();
    // The filter of an absorbing top must not reach the rows of the interface.
    if (levels < kLeastLevels ||
        (has_one_below && (levels % kLevelsAtOnce != 0 || zones[zone].cells < kLeastLevels - 3)))
      return false;
  }
  // A wall lies on a node of every zone.
  const auto is_cut_evenly = [&](int axis) {
    return (domain.nodes[axis] - 1) % widest_ratio() == 0;
  };
  if (boundaries.closed_sides && !(is_cut_evenly(0) && is_cut_evenly(1))) return false;
  return zones.back().bottom > domain.end(2) - 1e-6 * domain.spacing;
}

}  // namespace starquake
