#include "formats/case/receivers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "formats/case/points.hpp"
#include "formats/common/segy_reader.hpp"
#include "formats/stations/segy_geometry.hpp"
#include "formats/stations/station_file.hpp"
#include "formats/stations/station_sites.hpp"
#include "formats/stations/stationxml_reader.hpp"
#include "scenario/held.hpp"

namespace starquake {
namespace {

/// Offsets along x and y may reach anywhere, and the depth is the receiver's own.
Domain reach_from_shots(Domain domain) {
  for (const int axis : {0, 1}) {
    domain.corner[axis] = -domain.spacing * kMaxAxisPoints;
    domain.nodes[axis] = 2 * kMaxAxisPoints + 1;
  }
  domain.frame = {};
  domain.terrain = nullptr;
  return domain;
}

std::string checked_name(const Text& key) {
  if (const std::optional<std::string> fault = fault_of_name(*key)) key.refuse(*fault);
  return *key;
}

/// A station is buried in the ground, and a hydrophone hangs below the surface.
Datum datum_of(const Scenario& scenario) {
  return scenario.output.has_hydrophones ? Datum::surface : Datum::ground;
}

/// SEG-Y has a group's elevation, which is never quite that of the ground that it stands on.
Vec3 group_on_terrain(const Scenario& scenario, Vec3 group) {
  const Domain& domain = scenario.domain;
  if (!domain.terrain) return group;
  const double ground = domain.ground_at(group);
  const bool is_afloat = scenario.output.has_hydrophones && domain.is_in_water(group);
  if (group[2] == 0 || domain.is_in_air(group) ||
      (!is_afloat && std::abs(group[2] - ground) < domain.spacing / 2))
    group[2] = ground;
  return group;
}

Gauge read_gauge(const ReceiverKeys& keys, const Domain& domain) {
  constexpr double kMostCells = 1000;
  Gauge gauge{within(keys.gauge_length, 1e-6 * domain.spacing, kMostCells * domain.spacing),
              {},
              lies_on_ground(keys)};
  const auto add = [&](const Position& end, double sign) {
    std::visit(
        [&](const auto& at) {
          for (std::size_t axis = 0; axis < at.size(); ++axis)
            gauge.direction[axis] += sign * at[axis];
        },
        end);
  };
  add(*keys.line.to, 1);
  add(*keys.line.from, -1);
  const double length = std::hypot(gauge.direction[0], gauge.direction[1], gauge.direction[2]);
  if (length == 0) keys.line.to.refuse("must differ from `from`, to give the fibre's direction");
  for (double& part : gauge.direction) part /= length;
  return gauge;
}

std::vector<Receiver> read_typed(const ReceiverKeys& keys, const Domain& domain, Datum datum) {
  exclude("a receiver that has no file", keys.crs);
  const std::string name = checked_name(keys.name);
  if (count_given(keys.position, keys.latitude || keys.longitude, keys.line, keys.grid) != 1) {
    keys.refuse(fmt::format(
        "'{}' needs exactly one of: position; latitude and longitude; line; grid", name));
  }
  const std::string owner = fmt::format(" of '{}'", name);
  if (!keys.line && !keys.grid) return {{name, read_position(keys, domain, datum, owner)}};
  std::vector<Receiver> receivers;
  for (const Vec3& position : read_spread(keys, domain, owner))
    receivers.push_back({numbered(name, receivers.size()), position});
  if (!keys.gauge_length) return receivers;
  const Gauge gauge = read_gauge(keys, domain);
  for (Receiver& receiver : receivers) receiver.gauge = gauge;
  return receivers;
}

class Roster {
 public:
  /// A file may list a station that another has too.
  void add(Receiver receiver, const Place& place, bool may_repeat) {
    const auto [entry, fresh] = earlier_.try_emplace(receiver.name, place, receivers_.size());
    if (fresh) return receivers_.push_back(std::move(receiver));
    const auto& [there, index] = entry->second;
    if (may_repeat && receivers_[index].position == receiver.position) return;
    throw InputError(
        place,
        fmt::format("receiver.name '{}' is a duplicate: the receiver {} already has that name",
                    receiver.name, there.seen_from(place)));
  }

  [[nodiscard]] std::size_t size() const { return receivers_.size(); }
  std::vector<Receiver> receivers() && { return std::move(receivers_); }

 private:
  std::vector<Receiver> receivers_;
  std::unordered_map<std::string, std::pair<Place, std::size_t>> earlier_;
};

[[noreturn]] void refuse_all_outside(const Station& first, const Domain& domain) {
  throw InputError(
      first.place,
      fmt::format("no receiver in this file lies in the domain. The first, '{}', is at [{:.8g}], "
                  "which {}. {}",
                  first.name, fmt::join(first.position, ", "),
                  fault_of_position(first.position, domain).value_or(""),
                  first.is_geographic
                      ? "It was read as latitude and longitude: are they swapped, or are they "
                        "metres? Those go in a table with x and y."
                      : "x is north, y is east and z is down, in metres: are they swapped, or in "
                        "km? Eastings and northings need domain.origin on their map, or a crs."));
}

void warn_of_elevations(const Place& place, Warnings& warnings) {
  warnings.push_back(place.describe(
      "elevations are ignored: the surface is flat, and each station lies at its burial depth."));
}

/// Stations stand on the ground whatever their elevations, which serve as a check on it.
void doubt_elevations(const std::vector<Station>& stations, const Domain& domain,
                      Warnings& warnings) {
  constexpr double kUsualError = 100;  // m
  const auto is_off = [&](const Station& one) {
    // Files give that of the ground or that of the sensor.
    return one.elevation != 0 &&
           std::min(std::abs(one.elevation + domain.ground_at(one.position)),
                    std::abs(one.elevation + one.position[2])) > kUsualError + domain.spacing;
  };
  const auto first = std::ranges::find_if(stations, is_off);
  if (first == stations.end()) return;
  warnings.push_back(first->place.describe(fmt::format(
      "'{}' has an elevation of {:g} m, but is put on the ground, at {:.0f} m there. {} of {} "
      "stations are that far off. Check the elevation model and domain.origin.",
      first->name, first->elevation, 0 - domain.ground_at(first->position),
      std::ranges::count_if(stations, is_off), stations.size())));
}

void add_stations(std::vector<Station> rows, const Domain& domain,
                  const std::vector<Instant>& dates, Roster& roster, Warnings& warnings) {
  const auto is_outside = [&](const Station& one) {
    return fault_of_position(one.position, domain).has_value();
  };
  const Place file{rows[0].place.file};
  std::vector<Station> stations;
  for (std::vector<Station>& own : by_station(std::move(rows))) {
    // It does not matter where a station far away has moved to.
    if (std::ranges::all_of(own, is_outside)) own.resize(1);
    std::ranges::move(sites_of(std::move(own), dates), std::back_inserter(stations));
  }
  if (std::ranges::all_of(stations, is_outside)) refuse_all_outside(stations[0], domain);
  if (const auto first = std::ranges::find_if(stations, is_outside); first != stations.end()) {
    warnings.push_back(file.describe(fmt::format(
        "{} of {} receivers lie outside the domain and are skipped, the first being {}{}.",
        std::ranges::count_if(stations, is_outside), stations.size(), first->name,
        first->place.line > 0 ? fmt::format(" on line {}", first->place.line) : "")));
  }
  std::erase_if(stations, is_outside);
  for (const Station& station : stations) {
    if (const std::optional<std::string> fault = fault_of_name(station.name))
      throw InputError(station.place, "the name " + *fault);
    roster.add({station.name, station.position}, station.place, /*may_repeat=*/true);
  }
  if (domain.terrain) return doubt_elevations(stations, domain, warnings);
  if (std::ranges::any_of(stations, [](const Station& one) { return one.elevation != 0; }))
    warn_of_elevations(file, warnings);
}

/// The record of each shot, if all were fired where the file has one.
std::optional<std::vector<const FieldRecord*>> records_of(const std::vector<Shot>& shots,
                                                          const std::vector<FieldRecord>& records) {
  std::multimap<Vec3, const FieldRecord*> by_position;
  for (const FieldRecord& record : records) by_position.emplace(record.shot.position, &record);
  std::vector<const FieldRecord*> own;
  for (const Shot& shot : shots) {
    const Vec3& position = shot.sources[0].position;
    const auto found = by_position.lower_bound(position);
    if (found == by_position.end() || found->first != position) return std::nullopt;
    own.push_back(found->second);
    by_position.erase(found);
  }
  return own;
}

void add_groups(const ReceiverKeys& keys, const Locator& locator, Survey& survey, Roster& roster,
                Warnings& warnings) {
  const Place place{file_of(keys.file).string()};
  const Domain& domain = survey.common.domain;
  std::vector<FieldRecord> records = read_segy_geometry(place.file, locator);
  if (!domain.terrain && std::ranges::any_of(records, &FieldRecord::has_elevations))
    warn_of_elevations(place, warnings);
  for (FieldRecord& record : records) {
    record.shot.position =
        shot_on_terrain(domain, record.shot, survey.shots[0].sources[0].pressure != 0);
    for (Vec3& group : record.receivers) group = group_on_terrain(survey.common, group);
  }
  const std::string name = keys.name ? checked_name(keys.name) : "R";
  const auto own = records_of(survey.shots, records);
  if (!own) {
    std::vector<Station> all;
    std::set<Vec3> seen;
    for (const FieldRecord& record : records) {
      for (const Vec3& position : record.receivers) {
        if (seen.insert(position).second)
          all.push_back({numbered(name, all.size()), position, 0, place});
      }
    }
    return add_stations(std::move(all), domain, {}, roster, warnings);
  }

  std::size_t count = 0;
  bool reaches = false;
  for (const FieldRecord* record : *own) {
    count = std::max(count, record->receivers.size());
    for (const Vec3& position : record->receivers)
      reaches = reaches || !domain.outside_along(position);
  }
  if (!reaches) refuse_all_outside({numbered(name, 0), (*own)[0]->receivers[0], 0, place}, domain);
  const std::size_t first = roster.size();
  for (std::size_t shot = 0; shot < own->size(); ++shot) {
    // All shots have as many traces, so one with fewer receivers gets dead ones above the ground.
    const Vec3& source = (*own)[shot]->shot.position;
    (survey.shots[shot].spreads[first] = (*own)[shot]->receivers)
        .resize(count, {source[0], source[1], domain.position(2, -1)});
  }
  for (std::size_t n = 0; n < count; ++n)
    roster.add({numbered(name, n), survey.shots[0].spreads[first][n]}, keys.file.place, false);
}

}  // namespace

void read_receivers(const Description& keys, Survey& survey, Warnings& warnings) {
  std::set<Instant> dates;
  for (const Shot& shot : survey.shots) {
    if (shot.epoch) dates.insert(*shot.epoch);
  }
  Roster roster;
  const Datum datum = datum_of(survey.common);
  for (const ReceiverKeys& own : keys.receiver.value) {
    const bool relative = own.relative.value;
    if (own.gauge_length && !own.line) own.gauge_length.refuse("needs a line, which is the fibre");
    if (relative) exclude("relative = true", own.latitude, own.longitude, own.crs);
    const Domain domain = relative ? reach_from_shots(survey.common.domain) : survey.common.domain;
    bool follows_ground = lies_on_ground(own);
    if (own.file) {
      exclude("file", own.position, own.latitude, own.longitude, own.depth, own.line, own.grid);
      const Locator locator{domain.frame, read_crs(own.crs, domain.frame)};
      if (is_segy(*own.file)) {
        if (relative)
          own.relative.refuse("does not go with SEG-Y, whose receivers follow its shots");
        add_groups(own, locator, survey, roster, warnings);
      } else {
        exclude("file", own.name);
        const Held* held = own.file.held.get();
        std::vector<Station> rows = held != nullptr
                                        ? read_stationxml({held->name, held->xml}, locator)
                                        : read_stations(file_of(own.file), locator);
        for (Station& row : rows)
          row.position = on_terrain(domain, row.position, row.has_z ? Datum::sea_level : datum);
        follows_ground = !rows[0].has_z && (datum == Datum::ground || rows[0].position[2] == 0);
        add_stations(std::move(rows), domain, {dates.begin(), dates.end()}, roster, warnings);
      }
    } else {
      for (Receiver& receiver : read_typed(own, domain, datum))
        roster.add(std::move(receiver), own.name.place, /*may_repeat=*/false);
    }
    survey.relative.resize(roster.size(), relative);
    survey.on_ground.resize(roster.size(), follows_ground);
  }
  survey.common.receivers = std::move(roster).receivers();
}

}  // namespace starquake
