#include "formats/case/file_sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "formats/case/mechanism.hpp"
#include "formats/case/points.hpp"

namespace starquake {
namespace {

/// A time.origin that lies far from the event is mostly in another time zone.
void refuse_other_time(const Event& first, Instant epoch, double duration) {
  constexpr double kLongestLead = 60;  // s
  const double start = seconds_between(epoch, first.origin);
  if (start >= -std::max(kLongestLead, duration / 4) && start <= duration) return;
  throw InputError(
      first.place,
      fmt::format("this event begins at {}, {:g} s {} time.origin = {}, and the run lasts {:g} s. "
                  "Both are in UTC. Correct time.origin, or leave it out to begin with the event.",
                  format_instant(first.origin), std::abs(start), start < 0 ? "before" : "after",
                  format_instant(epoch), duration));
}

TimeFunction rate_of(const Event& event, double centre, double max_frequency) {
  const bool is_instant = event.half_duration <= 1e-9;
  const double half =
      is_instant ? TimeFunction::triangle(2, 0).bandwidth() / max_frequency : event.half_duration;
  if (is_instant || !event.is_boxcar) return TimeFunction::triangle(2 * half, centre - half);
  return TimeFunction::sampled(centre - half, 2 * half, {1, 1}).scaled(0.5 / half);
}

/// The rock at each position. They are visited along x, which suits a cube's tiles.
std::vector<Material> rocks_at(const std::vector<Vec3>& positions, const Medium& medium) {
  std::vector<std::size_t> order(positions.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return positions[a] < positions[b]; });
  std::vector<Material> rocks(positions.size());
  for (const std::size_t n : order) rocks[n] = medium.at(positions[n]);
  return rocks;
}

}  // namespace

void add_events(const std::vector<Event>& events, const std::optional<Source>& given,
                const Scenario& scenario, Shot& shot) {
  const auto start_of = [&](const Event& event) {
    return seconds_between(shot.epoch.value_or(event.origin), event.origin);
  };
  const auto centre_of = [&](const Event& event) { return start_of(event) + event.time_shift; };
  const Event& first = *std::ranges::min_element(events, {}, centre_of);
  if (scenario.epoch) refuse_other_time(first, *scenario.epoch, scenario.duration);

  for (const Event& event : events) {
    Source source = given.value_or(
        Source{.time_function = rate_of(event, centre_of(event), scenario.max_frequency()),
               .place = event.place,
               .may_precede_zero = true});
    // A given function counts from the first event's header, and the others keep their lags.
    if (given)
      source.time_function =
          given->time_function.delayed(start_of(first) + (centre_of(event) - centre_of(first)));
    source.moment = event.moment;
    source.origin_time = start_of(event);
    shot.sources.push_back(placed(
        std::move(source), position_in(scenario.domain, event.location, event.depth, event.place),
        scenario.domain.frame, /*is_geographic=*/true));
    if (event.has_depth_in_m) refuse_depth_in_km(shot.sources.back(), scenario.domain, event.place);
  }
}

void add_fault(std::vector<Subfault> points, const std::optional<Source>& given,
               const Scenario& scenario, Shot& shot) {
  shot.still_points +=
      std::erase_if(points, [](const Subfault& point) { return point.is_still(); });
  std::vector<Vec3> positions(points.size());
  for (std::size_t n = 0; n < points.size(); ++n)
    positions[n] =
        position_in(scenario.domain, points[n].location, points[n].depth, points[n].place);
  const std::vector<Material> rocks = rocks_at(positions, *scenario.medium);

  for (std::size_t n = 0; n < points.size(); ++n) {
    const Subfault& point = points[n];
    if (point.rigidity && point.vs < rocks[n].vs / 20) {
      throw InputError(point.place,
                       fmt::format("vs = {:g} is in cm/s, which makes it {:g} m/s, but the model "
                                   "has {:g} m/s there. Give it in cm/s, or as -1 for the model's.",
                                   100 * point.vs, point.vs, rocks[n].vs));
    }
    const double rigidity = point.rigidity.value_or(rocks[n].mu());
    const std::size_t before = shot.sources.size();
    for (int direction = 0; direction < 3; ++direction) {
      const std::optional<Subfault::Slip>& slip = point.slips[direction];
      if (!slip) continue;
      const double volume = point.area * slip->metres;
      Source source{.moment = direction < 2
                                  ? double_couple(point.strike, point.dip,
                                                  point.rake + 90 * direction, rigidity * volume)
                                  : opening_crack(point.strike, point.dip, volume,
                                                  rocks[n].lambda(), rigidity),
                    .time_function = given ? given->time_function.delayed(point.start) : slip->rate,
                    .place = point.place,
                    .may_precede_zero = !given || given->may_precede_zero,
                    .joins_previous = shot.sources.size() > before,
                    .origin_time = point.start};
      shot.sources.push_back(
          placed(std::move(source), positions[n], scenario.domain.frame, /*is_geographic=*/true));
    }
  }
}

}  // namespace starquake
