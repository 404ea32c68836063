#include "scenario/medium/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace starquake {
namespace {

constexpr double kLayersPerCell = 8;
constexpr double kMostLayers = 1e6;

}  // namespace

bool Profile::has_q() const {
  return std::any_of(points.begin(), points.end(), [](const Point& point) {
    return point.material.qs > 0 || point.material.qp > 0;
  });
}

bool Profile::has_density() const {
  return std::ranges::any_of(
      points, [](const Point& point) { return !std::isnan(point.material.density); });
}

std::size_t Profile::point_above(double depth) const {
  const auto passed = [&](const Point& point) { return point.depth <= depth; };
  return std::partition_point(points.begin() + 1, points.end(), passed) - points.begin() - 1;
}

Material Profile::at(double depth) const {
  const std::size_t n = point_above(depth);
  if (n + 1 == points.size() || depth < points[0].depth) return points[n].material;
  const Material& a = points[n].material;
  const Material& b = points[n + 1].material;
  const double share = (depth - points[n].depth) / (points[n + 1].depth - points[n].depth);
  const auto between = [&](double from, double to) { return from + share * (to - from); };
  return {between(a.vp, b.vp), between(a.vs, b.vs), between(a.density, b.density),
          between(a.qp, b.qp), between(a.qs, b.qs)};
}

Material completed(const Material& found, const Profile* background, double depth,
                   const MaterialRules& rules) {
  if (background == nullptr) return rules.complete(found);
  const bool is_hole = std::isnan(found.vs) && (rules.needs.vs || std::isnan(found.vp));
  const Material own = is_hole ? found : rules.complete(found);
  if (!std::isnan(own.vp + own.vs + own.density + own.qp + own.qs)) return own;
  return rules.complete(filled_from(own, background->at(depth)));
}

void refuse_depths_in_km(const Profile& profile, const Domain& domain) {
  const Profile::Point& last = profile.points.back();
  if (last.depth <= 0 || last.depth >= domain.spacing / 2) return;
  const double first = profile.points[profile.point_above(0) + 1].depth;
  const Material above = profile.at(std::nextafter(last.depth, 0));
  if (1e3 * first > domain.end(2) || !(above.vs > 0 ? above.vs >= 500 : above.vp >= 1400)) return;
  throw InputError(last.place,
                   fmt::format("the deepest layer begins at {:g} m, within the first cell of {:g} "
                               "m, so the depths look like km. Give them in m.",
                               last.depth, domain.spacing));
}

std::vector<Layer> layers_of(const Profile& profile, const Profile* background,
                             const MaterialRules& rules, const Domain& domain) {
  const double bottom = domain.end(2);
  std::set<double> bounds{domain.corner[2], bottom};
  for (const Profile* source : {&profile, background}) {
    if (source == nullptr) continue;
    for (const Profile::Point& point : source->points)
      bounds.insert(std::clamp(point.depth, domain.corner[2], bottom));
  }
  const double thickest = std::max(domain.spacing / kLayersPerCell, bottom / kMostLayers);

  std::vector<Layer> layers;
  const auto add = [&](double top, double centre) {
    const Material material = completed(profile.at(centre), background, centre, rules);
    if (!rules.accept(material)) {
      throw InputError(
          profile.points[profile.point_above(centre)].place,
          fmt::format("at a depth of {:g} m, {}", top, rules.fault_of(material).in_model()));
    }
    if (layers.empty() || layers.back().material != material) layers.push_back({top, material});
  };
  for (auto top = bounds.begin(); *top < bottom; ++top) {
    // A gradient that starts from water is as unstable as water.
    if (rules.needs.vs && profile.at(*top).vs == 0) add(*top, *top);
    const double span = *std::next(top) - *top;
    const double count = std::ceil(span / thickest);
    for (int n = 0; n < count; ++n) add(*top + span * n / count, *top + span * (n + 0.5) / count);
  }
  if (profile.points[profile.point_above(bottom)].depth == bottom) add(bottom, bottom);
  return layers;
}

std::optional<Sea> take_sea(Profile& profile, const MaterialRules& rules, const Domain& domain) {
  std::vector<Profile::Point>& points = profile.points;
  const auto solid = std::ranges::find_if(
      points, [](const Profile::Point& point) { return point.material.vs != 0; });
  if (!rules.needs.vs || solid == points.begin() || solid == points.end() ||
      solid->depth != std::prev(solid)->depth)
    return std::nullopt;
  Profile water{{points.begin(), solid}};
  for (Profile::Point& point : water.points) {
    point.material = completed_water(point.material);
    if (const std::optional<MaterialFault> fault = fault_of_water(point.material))
      throw InputError(point.place, "in the water, " + fault->in_model());
  }
  const Sea sea{.water = std::make_shared<LayeredMedium>(
                    layers_of(water, nullptr, {.needs = {.vs = false, .q = false}}, domain)),
                .depth = solid->depth,
                .place = points[0].place};
  points.erase(points.begin(), solid);
  return sea;
}

}  // namespace starquake
