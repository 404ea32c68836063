#include "scenario/survey.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace starquake {
namespace {

void crop(Scenario& scenario, const Domain& part) {
  const Domain whole = std::exchange(scenario.domain, part);
  if (part.nodes == whole.nodes) return;
  scenario.whole_domain = whole;
  std::vector<View>& views = scenario.output.snapshots.views;
  for (View& view : views) {
    for (const int axis : {0, 1}) {
      const int first = view.first[axis] - first_node(whole, part, axis);
      view.first[axis] = std::max(0, first);
      view.count[axis] = std::min(first + view.count[axis], part.nodes[axis]) - view.first[axis];
    }
  }
  std::erase_if(views, [](const View& view) { return view.count[0] <= 0 || view.count[1] <= 0; });
}

}  // namespace

int first_node(const Domain& whole, const Domain& part, int axis) {
  return static_cast<int>(std::lround((part.corner[axis] - whole.corner[axis]) / whole.spacing));
}

Survey Survey::of(Scenario scenario, std::string name) {
  Shot shot{std::move(name), std::exchange(scenario.sources, {}), scenario.still_points,
            scenario.epoch};
  return {.common = std::move(scenario), .shots = {std::move(shot)}};
}

Domain Survey::domain_of(std::size_t shot) const {
  constexpr double kRounding = 1e-7;
  const Domain& whole = common.domain;
  Domain part = whole;
  for (int axis = 0; aperture && axis < 2; ++axis) {
    const auto along = [&](const Source& source) { return source.position[axis]; };
    const auto [low, high] = std::ranges::minmax_element(shots[shot].sources, {}, along);
    const auto node = [&](double position) {
      return std::clamp((position - whole.corner[axis]) / whole.spacing, 0.0,
                        whole.nodes[axis] - 1.0);
    };
    // All zones have a node at each end.
    const double apart = common.zoning.widest_ratio();
    const double first = apart * std::floor((node(along(*low) - *aperture) + kRounding) / apart);
    const double last =
        std::min(whole.nodes[axis] - 1.0,
                 apart * std::ceil((node(along(*high) + *aperture) - kRounding) / apart));
    part.corner[axis] = whole.position(axis, first);
    part.nodes[axis] = static_cast<int>(last - first) + 1;
  }
  return part;
}

Scenario Survey::scenario_of(std::size_t shot) const {
  Scenario scenario = common;
  scenario.sources = shots[shot].sources;
  scenario.still_points = shots[shot].still_points;
  scenario.epoch = shots[shot].epoch;
  const Vec3 origin = scenario.hypocentre().position;
  for (std::size_t n = 0; n < relative.size(); ++n) {
    if (!relative[n]) continue;
    Vec3& position = scenario.receivers[n].position;
    for (int axis = 0; axis < 2; ++axis) position[axis] += origin[axis];
    if (const Domain& domain = common.domain; domain.terrain) {
      position[2] = on_ground[n] ? domain.ground_at(position) + position[2]
                                 : domain.terrain->settled(position, domain.spacing);
    }
  }
  for (const auto& [first, positions] : shots[shot].spreads) {
    for (std::size_t n = 0; n < positions.size(); ++n)
      scenario.receivers[first + n].position = positions[n];
  }
  crop(scenario, domain_of(shot));
  return scenario;
}

Scenario Survey::largest() const {
  const auto sources = [](const Shot& shot) { return shot.sources.size(); };
  Scenario scenario = scenario_of(std::ranges::max_element(shots, {}, sources) - shots.begin());
  Domain& domain = scenario.domain;
  for (std::size_t shot = 0; shot < shots.size(); ++shot) {
    const Domain other = domain_of(shot);
    for (const int axis : {0, 1})
      domain.nodes[axis] = std::max(domain.nodes[axis], other.nodes[axis]);
  }
  return scenario;
}

Scenario Survey::overview() const {
  Scenario scenario = common;
  scenario.receivers = scenario_of(0).receivers;
  for (const Shot& shot : shots) {
    scenario.sources.push_back(*std::ranges::min_element(shot.sources, {}, &Source::begin));
  }
  return scenario;
}

double Survey::updates_of(std::size_t shot) const {
  return common.steps * common.zoning.points(domain_of(shot), common.boundaries);
}

}  // namespace starquake
