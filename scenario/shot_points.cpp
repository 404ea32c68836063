#include "scenario/shot_points.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "scenario/medium/jumps.hpp"
#include "support/numerics/for_some.hpp"

namespace starquake {

std::vector<ShotPoints> some_shots(const Survey& survey, const Scenario& bare) {
  constexpr std::size_t kMostShots = 16;
  constexpr std::size_t kMostSources = 64;
  std::vector<ShotPoints> shots;
  Survey one{bare, survey.relative, {{}}, {}, survey.on_ground};
  one.common.receivers = survey.common.receivers;
  for_some(survey.shots.size(), kMostShots, [&](std::size_t shot) {
    const Shot& whole = survey.shots[shot];
    one.shots[0] = {.spreads = whole.spreads};
    for_some(whole.sources.size(), kMostSources,
             [&](std::size_t n) { one.shots[0].sources.push_back(whole.sources[n]); });
    const Scenario scenario = one.scenario_of(0);
    ShotPoints& points = shots.emplace_back();
    for (const Source& source : scenario.sources) points.sources.push_back(source.position);
    for (const Receiver& receiver : scenario.receivers)
      points.receivers.push_back(receiver.position);
  });
  return shots;
}

double below_close_pairs(const ShotPoints& shot, double spacing) {
  constexpr double kNearCells = 8;
  const double distance = kNearCells * spacing;
  double depth = -HUGE_VAL;
  for (const Vec3& a : shot.sources) {
    for (const Vec3& b : shot.receivers) {
      if (std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < distance)
        depth = std::max({depth, a[2] + distance / 2, b[2] + distance / 2});
    }
  }
  return depth;
}

double below_close_jumps(const Medium& medium, const ShotPoints& shot, const Domain& domain,
                         int ratio, double frequency) {
  // The motion bends at a jump, which the weights of a point beside it cannot follow. The error is
  // up to 0.6 times the jump over the points per wavelength.
  constexpr double kCloseCells = 2;
  constexpr double kErrorPerJump = 0.6;
  constexpr double kMostError = 0.007;
  constexpr std::size_t kMostReceivers = 1024;
  constexpr std::size_t kPartsOfFault = 4;  // fewer of its points than one in these do no harm
  const double spacing = domain.spacing;
  const double cell = ratio * spacing;
  const auto close_jump = [&](const Vec3& point) {
    const Vec3 above{point[0], point[1],
                     std::max(domain.ground_at(point), point[2] - kCloseCells * cell)};
    const Vec3 below{point[0], point[1], point[2] + kCloseCells * cell};
    if (below[2] <= above[2]) return -HUGE_VAL;
    const double depth = first_jump(medium, spacing, below, above[2]);
    if (depth == above[2]) return -HUGE_VAL;
    const auto [slow, fast] = std::minmax({medium.at_point(above).vs, medium.at_point(below).vs});
    return kErrorPerJump * std::log(fast / slow) * frequency * cell / slow > kMostError ? depth
                                                                                        : -HUGE_VAL;
  };
  std::vector<double> of_sources(shot.sources.size());
  std::ranges::transform(shot.sources, of_sources.begin(), close_jump);
  std::ranges::sort(of_sources, std::greater());
  double depth =
      of_sources.empty() ? -HUGE_VAL : of_sources[(of_sources.size() - 1) / kPartsOfFault];
  for_some(shot.receivers.size(), kMostReceivers,
           [&](std::size_t n) { depth = std::max(depth, close_jump(shot.receivers[n])); });
  return depth;
}

}  // namespace starquake
