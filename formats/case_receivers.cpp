#include "formats/case_receivers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <utility>

#include "formats/case_points.hpp"
#include "formats/station_file.hpp"

namespace starquake {
namespace {

/// Offsets along x and y may reach anywhere, and the depth is the receiver's own.
Domain reach_from_shots(Domain domain) {
  for (const int axis : {0, 1}) {
    domain.corner[axis] = -domain.spacing * kMaxAxisPoints;
    domain.nodes[axis] = 2 * kMaxAxisPoints + 1;
  }
  domain.frame = {};
  return domain;
}

std::vector<Receiver> read_typed(const TomlTable& table, const Domain& domain) {
  const std::string name = table.text("name");
  if (const std::optional<std::string> fault = fault_of_name(name)) table.refuse("name", *fault);
  const std::array kinds{table.has("position"), table.has("latitude") || table.has("longitude"),
                         table.has("line"), table.has("grid")};
  if (std::count(kinds.begin(), kinds.end(), true) != 1) {
    table.refuse(
        "", fmt::format("'{}' needs exactly one of: position; latitude and longitude; line; grid",
                        name));
  }
  if (kinds[0] || kinds[1])
    return {{name, read_any_position(table, domain, /*needs_depth=*/false,
                                     fmt::format(" of '{}'", name))}};
  std::vector<Receiver> receivers;
  for (const Vec3& position : read_spread(table, domain, fmt::format(" of '{}'", name))) {
    receivers.push_back({numbered(name, receivers.size()), position});
  }
  return receivers;
}

class Roster {
 public:
  /// A file may list a station again, as for another period.
  void add(Receiver receiver, const Place& place, bool may_repeat) {
    const auto [entry, fresh] = earlier_.try_emplace(receiver.name, place, receivers_.size());
    if (fresh) return receivers_.push_back(std::move(receiver));
    const auto& [there, index] = entry->second;
    if (may_repeat && receivers_[index].position == receiver.position) return;
    throw InputError(
        place,
        fmt::format(
            "receiver.name '{}' is a duplicate: the receiver on line {}{} already has that name",
            receiver.name, there.line, there.file == place.file ? "" : " of " + there.file));
  }

  [[nodiscard]] std::size_t size() const { return receivers_.size(); }
  std::vector<Receiver> receivers() && { return std::move(receivers_); }

 private:
  std::vector<Receiver> receivers_;
  std::unordered_map<std::string, std::pair<Place, std::size_t>> earlier_;
};

void add_stations(const std::filesystem::path& file, const Domain& domain, Roster& roster,
                  Warnings& warnings) {
  const std::vector<Station> stations = read_stations(file, domain.frame);
  std::vector<const Station*> outside;
  bool has_elevation = false;
  for (const Station& station : stations) {
    if (domain.outside_along(station.receiver.position)) {
      outside.push_back(&station);
      continue;
    }
    if (const std::optional<std::string> fault = fault_of_name(station.receiver.name))
      throw InputError(station.place, "the name " + *fault);
    has_elevation = has_elevation || station.elevation != 0;
    roster.add(station.receiver, station.place, /*may_repeat=*/true);
  }
  const Place place{file.string()};
  if (!outside.empty()) {
    warnings.push_back(place.describe(fmt::format(
        "{} of {} receivers lie outside the domain and are skipped, the first being {} on line {}.",
        outside.size(), stations.size(), outside[0]->receiver.name, outside[0]->place.line)));
  }
  if (has_elevation)
    warnings.push_back(place.describe(
        "elevations are ignored: the surface is flat, and each station lies at its burial depth."));
}

}  // namespace

void read_receivers(const TomlTable& root, Survey& survey, Warnings& warnings) {
  const Names typed{"name", "position", "latitude", "longitude", "depth", "line", "grid"};
  Names known = typed;
  known.insert(known.end(), {"file", "relative"});
  Roster roster;
  for (const TomlTable& table : root.tables("receiver")) {
    table.allow_only(known);
    const bool relative = table.has("relative") && table.flag("relative");
    if (relative) table.exclude({"latitude", "longitude"}, "relative = true");
    const Domain domain = relative ? reach_from_shots(survey.common.domain) : survey.common.domain;
    if (table.has("file")) {
      table.exclude(typed, "file");
      add_stations(table.file("file"), domain, roster, warnings);
    } else {
      for (Receiver& receiver : read_typed(table, domain))
        roster.add(std::move(receiver), table.place("name"), /*may_repeat=*/false);
    }
    survey.relative.resize(roster.size(), relative);
  }
  survey.common.receivers = std::move(roster).receivers();
}

}  // namespace starquake
