#include "formats/case_sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numeric>
#include <string>
#include <utility>

#include "formats/case_mechanism.hpp"
#include "formats/case_points.hpp"
#include "formats/cmt_file.hpp"
#include "formats/srf_file.hpp"
#include "support/suggest.hpp"

namespace starquake {
namespace {

/// A source with the time function that overrides those of a table's file, if it has one.
std::optional<Source> given_source(const TomlTable& table) {
  return table.has("time_function") ? std::optional(timed_source(table)) : std::nullopt;
}

/// A source whose mechanism refers to true north, in the grid's axes.
void turn_to_grid(const Frame& frame, Source& source) {
  const double azimuth = frame.azimuth_at({source.position[0], source.position[1]});
  const auto [x, y] = to_north_east({source.force[0], source.force[1]}, -azimuth);
  source.force = {x, y, source.force[2]};
  source.moment = source.moment.turned_to(azimuth);
}

std::vector<CmtEvent> chosen_events(const TomlTable& table) {
  std::vector<CmtEvent> events = read_cmt(table.file("file"));
  Names names;
  for (const CmtEvent& event : events) names.emplace_back(event.name);
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  if (!table.has("event")) {
    if (names.size() == 1) return events;
    table.refuse("file", fmt::format("holds {} events. Choose one, as in event = \"{}\", or take "
                                     "them together with event = \"all\".",
                                     names.size(), events.front().name));
  }
  const std::string wanted = table.text("event");
  if (wanted == "all") return events;
  if (!contains(names, wanted))
    table.refuse("event",
                 fmt::format("= \"{}\" is not in the file. {}", wanted, suggest(wanted, names)));
  std::erase_if(events, [&](const CmtEvent& event) { return event.name != wanted; });
  return events;
}

void add_events(const TomlTable& table, const std::vector<CmtEvent>& events,
                const Scenario& scenario, Shot& shot) {
  const auto start_of = [&](const CmtEvent& event) {
    return seconds_between(shot.epoch.value_or(event.origin), event.origin);
  };
  const auto centre_of = [&](const CmtEvent& event) { return start_of(event) + event.time_shift; };
  const CmtEvent& first = *std::min_element(
      events.begin(), events.end(),
      [&](const CmtEvent& a, const CmtEvent& b) { return centre_of(a) < centre_of(b); });
  const std::optional<Source> given = given_source(table);
  const double shortest = TimeFunction::triangle(2, 0).bandwidth() / scenario.max_frequency();

  for (const CmtEvent& event : events) {
    const double half = event.half_duration > 1e-9 ? event.half_duration : shortest;
    Source source = given.value_or(
        Source{.time_function = TimeFunction::triangle(2 * half, centre_of(event) - half),
               .place = event.place,
               .may_precede_zero = true});
    // A given function counts from the first event's header, and the others keep their lags.
    if (given)
      source.time_function =
          given->time_function.delayed(start_of(first) + (centre_of(event) - centre_of(first)));
    source.position = position_in(scenario.domain, event.location, event.depth, event.place);
    source.moment = event.moment;
    turn_to_grid(scenario.domain.frame, source);
    shot.sources.push_back(std::move(source));
  }
}

/// The rock at each point that needs it. They are visited along x, which suits a cube's tiles.
std::vector<Material> rocks_at(const std::vector<Subfault>& points,
                               const std::vector<Vec3>& positions, const Medium& medium) {
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return positions[a] < positions[b]; });
  std::vector<Material> rocks(points.size());
  for (const std::size_t n : order) {
    if (!points[n].rigidity || points[n].slips[2]) rocks[n] = medium.at(positions[n]);
  }
  return rocks;
}

void add_fault(const TomlTable& table, const Scenario& scenario, Shot& shot, Warnings& warnings) {
  table.exclude({"event"}, "an SRF file");
  const std::optional<Source> given = given_source(table);
  std::vector<Subfault> points = read_srf(table.file("file"), warnings);
  shot.still_points += std::erase_if(points, [](const Subfault& point) {
    return !point.slips[0] && !point.slips[1] && !point.slips[2];
  });
  if (points.empty()) table.refuse("file", "has no point that slips");
  std::vector<Vec3> positions(points.size());
  for (std::size_t n = 0; n < points.size(); ++n)
    positions[n] =
        position_in(scenario.domain, points[n].location, points[n].depth, points[n].place);
  const std::vector<Material> rocks = rocks_at(points, positions, *scenario.medium);

  for (std::size_t n = 0; n < points.size(); ++n) {
    const Subfault& point = points[n];
    const double rigidity = point.rigidity.value_or(rocks[n].mu());
    const std::size_t before = shot.sources.size();
    for (int direction = 0; direction < 3; ++direction) {
      const std::optional<Subfault::Slip>& slip = point.slips[direction];
      if (!slip) continue;
      const double volume = point.area * slip->metres;
      Source source{.position = positions[n],
                    .moment = direction < 2
                                  ? double_couple(point.strike, point.dip,
                                                  point.rake + 90 * direction, rigidity * volume)
                                  : opening_crack(point.strike, point.dip, volume,
                                                  rocks[n].lambda(), rigidity),
                    .time_function = given ? given->time_function.delayed(point.start) : slip->rate,
                    .place = point.place,
                    .may_precede_zero = !given || given->may_precede_zero,
                    .joins_previous = shot.sources.size() > before};
      turn_to_grid(scenario.domain.frame, source);
      shot.sources.push_back(std::move(source));
    }
  }
}

}  // namespace

Names typed_source_keys() {
  return {"position", "latitude", "longitude", "depth",     "moment_tensor", "strike",
          "dip",      "rake",     "moment",    "magnitude", "force",         "pressure"};
}

Names source_keys() {
  Names keys = typed_source_keys();
  keys.insert(keys.end(), {"time_function", "file", "event"});
  return keys;
}

Source placed(Source source, const Vec3& position, const Frame& frame, bool is_geographic) {
  source.position = position;
  if (is_geographic) turn_to_grid(frame, source);
  return source;
}

std::vector<Shot> read_source_file(const TomlTable& table, const Scenario& scenario,
                                   Warnings& warnings) {
  table.exclude(typed_source_keys(), "file");
  if (is_srf(table.file("file"))) {
    Shot shot{.epoch = scenario.epoch};
    add_fault(table, scenario, shot, warnings);
    return {shot};
  }
  std::vector<std::vector<CmtEvent>> groups;
  if (table.has("event")) {
    groups.push_back(chosen_events(table));
  } else {
    std::map<std::string, std::size_t> by_name;
    for (const CmtEvent& event : read_cmt(table.file("file"))) {
      const auto [entry, fresh] = by_name.try_emplace(event.name, groups.size());
      if (fresh) groups.emplace_back();
      groups[entry->second].push_back(event);
    }
  }
  std::vector<Shot> shots;
  for (const std::vector<CmtEvent>& events : groups) {
    const Instant origin = std::ranges::min_element(events, std::less{}, &CmtEvent::origin)->origin;
    shots.push_back({.name = events[0].name, .epoch = scenario.epoch.value_or(origin)});
    add_events(table, events, scenario, shots.back());
  }
  return shots;
}

Shot read_sources(const TomlTable& root, const Scenario& scenario, Warnings& warnings) {
  const std::vector<TomlTable> tables = root.tables("source");
  if (tables.empty()) {
    root.refuse(
        "source",
        root.has("shot")
            ? "is missing. For the case's shots, use `starquake survey`, or --shot NAME for one."
            : "is missing: a case needs at least one [[source]]");
  }
  std::map<const TomlTable*, std::vector<CmtEvent>> events;
  std::optional<Instant> earliest;
  for (const TomlTable& table : tables) {
    table.allow_only(source_keys());
    require_kind_of_source(table, scenario);
    if (!table.has("file")) continue;
    table.exclude(typed_source_keys(), "file");
    if (is_srf(table.file("file"))) continue;
    for (const CmtEvent& event : events[&table] = chosen_events(table))
      earliest = std::min(earliest.value_or(event.origin), event.origin);
  }
  Shot shot{.epoch = scenario.epoch ? scenario.epoch : earliest};

  for (const TomlTable& table : tables) {
    if (events.contains(&table)) {
      add_events(table, events.at(&table), scenario, shot);
    } else if (table.has("file")) {
      add_fault(table, scenario, shot, warnings);
    } else {
      const Source source = read_unplaced_source(table);
      const Vec3 position = read_any_position(table, scenario.domain, /*needs_depth=*/true);
      shot.sources.push_back(
          placed(source, position, scenario.domain.frame, table.has("latitude")));
    }
  }
  return shot;
}

}  // namespace starquake
