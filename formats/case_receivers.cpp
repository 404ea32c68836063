#include "formats/case_receivers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "formats/case_points.hpp"
#include "formats/station_file.hpp"

namespace starquake {
namespace {

constexpr int kMaxSpread = 1'000'000;
constexpr std::size_t kMaxNameBytes = 200;

/// A name becomes a file name inside the output folder.
std::optional<std::string> fault_of_name(const std::string& name) {
  if (name.empty() || name.size() > kMaxNameBytes)
    return fmt::format("must be 1 to {} bytes long", kMaxNameBytes);
  if (std::any_of(name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }))
    return "must not hold control characters";
  if (name.find_first_of("/\\") == std::string::npos && name != "." && name != "..")
    return std::nullopt;
  return fmt::format(
      "= \"{}\" cannot name a file inside the output folder. Use no / or \\, and neither \".\" nor "
      "\"..\".",
      name);
}

/// A line, or a grid with y running fastest and the depth changing along x.
std::vector<Receiver> read_spread(const TomlTable& table, bool is_grid, const std::string& name,
                                  const Domain& domain) {
  table.allow_only({"from", "to", "count"});
  const std::string owner = fmt::format(" of '{}'", name);
  const Vec3 from = read_position(table, "from", domain, owner);
  const Vec3 to = read_position(table, "to", domain, owner);
  const std::vector<int> count = is_grid ? table.integers("count", 2, 1, kMaxSpread)
                                         : std::vector{table.integer("count", 1, kMaxSpread), 1};
  if (1.0 * count[0] * count[1] > kMaxSpread)
    table.refuse("count", fmt::format("makes more than {} receivers", kMaxSpread));

  std::vector<Receiver> receivers;
  for (int n = 0; n < count[0] * count[1]; ++n) {
    const auto along = [&](int axis) {
      const bool across = is_grid && axis == 1;
      return from[axis] + (to[axis] - from[axis]) * (across ? n % count[1] : n / count[1]) /
                              std::max(1, count[across ? 1 : 0] - 1);
    };
    receivers.push_back({fmt::format("{}{:04}", name, n + 1), {along(0), along(1), along(2)}});
  }
  return receivers;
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
  const char* key = table.has("grid") ? "grid" : "line";
  table.exclude({"depth"}, key);
  return read_spread(table.table(key), table.has("grid"), name, domain);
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

std::vector<Receiver> read_receivers(const TomlTable& root, const Domain& domain,
                                     Warnings& warnings) {
  const Names typed{"name", "position", "latitude", "longitude", "depth", "line", "grid"};
  Names known = typed;
  known.emplace_back("file");
  Roster roster;
  for (const TomlTable& table : root.tables("receiver")) {
    table.allow_only(known, {"relative"});
    if (table.has("file")) {
      table.exclude(typed, "file");
      add_stations(table.file("file"), domain, roster, warnings);
      continue;
    }
    for (Receiver& receiver : read_typed(table, domain))
      roster.add(std::move(receiver), table.place("name"), /*may_repeat=*/false);
  }
  return std::move(roster).receivers();
}

}  // namespace starquake
