#include "formats/case/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include "formats/case/file_sources.hpp"
#include "formats/case/mechanism.hpp"
#include "formats/case/points.hpp"
#include "formats/sources/quakeml_file.hpp"
#include "formats/sources/source_file.hpp"
#include "scenario/held.hpp"
#include "support/text/suggest.hpp"

namespace starquake {
namespace {

using Events = std::vector<Event>;
using Fault = std::vector<Subfault>;

/// A source with the time function that overrides those of the file, if there is one.
std::optional<Source> given_source(const SourceKeys& keys) {
  return keys.time_function ? std::optional(timed_source(keys)) : std::nullopt;
}

Names names_in(const Events& events) {
  Names names;
  for (const Event& event : events) names.emplace_back(event.name);
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

/// Leaves the event that is named, or all that can be sources.
void choose_events(const SourceKeys& keys, Events& events, Warnings& warnings) {
  if (const Names names = names_in(events); keys.event && contains(names, *keys.event)) {
    std::erase_if(events, [&](const Event& event) { return event.name != *keys.event; });
  } else if (keys.event && lower_case(*keys.event) != "all") {
    keys.event.refuse(
        fmt::format("= \"{}\" is not in the file. {}", *keys.event, suggest(*keys.event, names)));
  }
  const auto is_lacking = [](const Event& event) { return !event.lack.empty(); };
  const auto lacking = std::ranges::find_if(events, is_lacking);
  if (lacking == events.end()) return;
  const Event first = *lacking;
  const std::string cause = fmt::format("the event '{}' has no {}", first.name, first.lack);
  const std::size_t count = std::erase_if(events, is_lacking);
  if (events.empty())
    throw InputError(first.place, cause + ". Ask the catalogue for it, or type the source.");
  warnings.push_back(first.place.describe(
      fmt::format("{}, so it is left out, as are {} others.", cause, count - 1)));
}

SourceFile read_file_of(const SourceKeys& keys, Warnings& warnings) {
  exclude("file", keys.position, keys.latitude, keys.longitude, keys.depth, keys.moment_tensor,
          keys.strike, keys.dip, keys.rake, keys.moment, keys.magnitude, keys.force, keys.pressure,
          keys.crs);
  const Held* held = keys.file.held.get();
  SourceFile file =
      held != nullptr
          ? read_quakeml({held->name, held->xml})
          : read_source_file(file_of(keys.file),
                             keys.time_function ? SlipRates::replaced : SlipRates::used, warnings);
  if (Events* events = std::get_if<Events>(&file)) {
    choose_events(keys, *events, warnings);
    return file;
  }
  exclude("an SRF file", keys.event);
  if (std::ranges::all_of(std::get<Fault>(file), &Subfault::is_still))
    keys.file.refuse("has no point that slips");
  return file;
}

Instant earliest(const Events& events) {
  return std::ranges::min_element(events, std::less{}, &Event::origin)->origin;
}

}  // namespace

Source read_typed_source(const SourceKeys& keys, const Domain& domain) {
  const Source source = read_unplaced_source(keys);
  Source there = placed(source, read_position(keys, domain, Datum::sea_level), domain.frame,
                        keys.latitude.is_given);
  if (keys.depth) refuse_depth_in_km(there, domain, keys.depth.place);
  return there;
}

std::vector<Shot> read_shots_in_file(const SourceKeys& keys, const Scenario& scenario,
                                     Warnings& warnings) {
  SourceFile file = read_file_of(keys, warnings);
  const std::optional<Source> given = given_source(keys);
  if (Fault* fault = std::get_if<Fault>(&file)) {
    Shot shot{.epoch = scenario.epoch};
    add_fault(std::move(*fault), given, scenario, shot);
    return {shot};
  }
  std::vector<Events> groups;
  std::map<std::string, std::size_t> by_name;
  for (const Event& event : std::get<Events>(file)) {
    const auto [entry, fresh] = by_name.try_emplace(keys.event ? "" : event.name, groups.size());
    if (fresh) groups.emplace_back();
    groups[entry->second].push_back(event);
  }
  std::vector<Shot> shots;
  for (const Events& events : groups) {
    shots.push_back({.name = events[0].name, .epoch = scenario.epoch.value_or(earliest(events))});
    add_events(events, given, scenario, shots.back());
  }
  return shots;
}

Shot read_sources(const Description& keys, const Scenario& scenario, Warnings& warnings) {
  if (keys.source.value.empty()) {
    keys.source.refuse(
        keys.shot
            ? "is missing. For the case's shots, use `starquake survey`, or --shot NAME for one."
            : "is missing: a case needs at least one [[source]]");
  }
  // The files come first, since they may set the date of time 0.
  Shot shot{.epoch = scenario.epoch};
  std::map<const SourceKeys*, SourceFile> files;
  for (const SourceKeys& source : *keys.source) {
    require_kind_of_source(source, scenario);
    if (!source.file) continue;
    const Events* events = std::get_if<Events>(&(files[&source] = read_file_of(source, warnings)));
    if (events == nullptr) continue;
    if (const std::size_t count = names_in(*events).size(); count > 1 && !source.event) {
      source.file.refuse(
          fmt::format("holds {} events. Choose one, as in event = \"{}\", or take "
                      "them together with event = \"all\".",
                      count, events->front().name));
    }
    if (!scenario.epoch)
      shot.epoch = std::min(shot.epoch.value_or(Instant::max()), earliest(*events));
  }

  for (const SourceKeys& source : *keys.source) {
    if (!source.file) {
      shot.sources.push_back(read_typed_source(source, scenario.domain));
    } else if (const Events* events = std::get_if<Events>(&files.at(&source))) {
      add_events(*events, given_source(source), scenario, shot);
    } else {
      add_fault(std::get<Fault>(std::move(files.at(&source))), given_source(source), scenario,
                shot);
    }
  }
  return shot;
}

}  // namespace starquake
