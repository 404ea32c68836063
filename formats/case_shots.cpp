#include "formats/case_shots.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "formats/case_mechanism.hpp"
#include "formats/case_points.hpp"
#include "formats/case_sources.hpp"
#include "formats/station_file.hpp"

namespace starquake {
namespace {

/// A shot, and the line that made it.
struct Entry {
  Shot shot;
  Place place;
};

std::vector<Entry> from_table_of_points(const TomlTable& table, const Scenario& common,
                                        Warnings& warnings) {
  table.exclude({"position", "latitude", "longitude", "depth"}, "file");
  const Source source = read_unplaced_source(table);
  const std::filesystem::path file = table.file("file");
  std::vector<Entry> entries;
  bool has_elevation = false;
  for (const Station& point : read_shot_points(file, common.domain.frame)) {
    const auto& [name, position] = point.receiver;
    if (common.domain.outside_along(position)) {
      throw InputError(point.place, fmt::format("the shot at [{:.10g}] is outside the domain",
                                                fmt::join(position, ", ")));
    }
    has_elevation = has_elevation || point.elevation != 0;
    entries.push_back({{name,
                        {placed(source, position, common.domain.frame, point.is_geographic)},
                        0,
                        common.epoch},
                       point.place});
  }
  if (entries.empty()) throw InputError({file.string()}, "there is no shot in this file");
  if (has_elevation) {
    warnings.push_back(Place{file.string()}.describe(
        "elevations are ignored: the surface is flat, and each shot lies at its depth."));
  }
  return entries;
}

/// Those that have a name got it from a file.
std::vector<Entry> expand(const TomlTable& table, const Scenario& common, Warnings& warnings) {
  const std::array kinds{table.has("position"), table.has("latitude") || table.has("longitude"),
                         table.has("line"), table.has("grid"), table.has("file")};
  if (std::count(kinds.begin(), kinds.end(), true) != 1) {
    table.refuse("", "needs exactly one of: position; latitude and longitude; line; grid; file");
  }
  if (table.has("file") && has_mechanism(table))
    return from_table_of_points(table, common, warnings);
  std::vector<Entry> entries;
  if (table.has("file")) {
    for (Shot& shot : read_source_file(table, common, warnings))
      entries.push_back({std::move(shot), table.place("file")});
    if (entries.size() == 1 && table.has("name")) entries[0].shot.name.clear();
    return entries;
  }
  const Source source = read_unplaced_source(table);
  const Domain& domain = common.domain;
  for (const Vec3& position :
       kinds[2] || kinds[3] ? read_spread(table, domain, "")
                            : std::vector{read_any_position(table, domain, /*needs_depth=*/true)}) {
    entries.push_back({{"", {placed(source, position, domain.frame, kinds[1])}, 0, common.epoch},
                       table.place(table.has("name") ? "name" : "")});
  }
  return entries;
}

std::optional<double> read_aperture(const TomlTable& root, const Scenario& common) {
  if (!root.has("survey")) return std::nullopt;
  const TomlTable table = root.table("survey");
  table.allow_only({"aperture"});
  const std::optional<double> aperture = table.positive_if_given("aperture");
  if (aperture && *aperture < common.domain.spacing) {
    table.refuse("aperture", fmt::format("= {:g} m is less than the spacing of {:g} m", *aperture,
                                         common.domain.spacing));
  }
  if (aperture && common.boundaries.closed_sides) {
    table.refuse("aperture", "needs absorbing sides: closed ones would move with each shot");
  }
  return aperture;
}

}  // namespace

void read_shots(const TomlTable& root, Survey& survey, Warnings& warnings) {
  const std::vector<TomlTable> tables = root.tables("shot");
  if (tables.empty()) root.refuse("shot", "is missing: a survey needs at least one [[shot]]");
  survey.aperture = read_aperture(root, survey.common);
  Names known = source_keys();
  known.insert(known.end(), {"name", "line", "grid"});
  std::map<std::string, Place> taken;
  for (const TomlTable& table : tables) {
    table.allow_only(known);
    require_kind_of_source(table, survey.common);
    std::vector<Entry> entries = expand(table, survey.common, warnings);
    const bool is_one = entries.size() == 1 && !table.has("line") && !table.has("grid");
    for (std::size_t n = 0; n < entries.size(); ++n) {
      auto& [shot, place] = entries[n];
      if (!table.has("name")) {
        if (shot.name.empty()) shot.name = numbered("shot", survey.shots.size());
      } else if (shot.name.empty() && !is_one) {
        shot.name = numbered(table.text("name"), n);
      } else {
        shot.name = table.text("name") + shot.name;
      }
      if (const std::optional<std::string> fault = fault_of_name(shot.name))
        throw InputError(place, "shot.name " + *fault);
      if (const auto [earlier, fresh] = taken.try_emplace(shot.name, place); !fresh) {
        const Place& there = earlier->second;
        throw InputError(
            place, fmt::format(
                       "shot.name '{}' is a duplicate: the shot on line {}{} already has that name",
                       shot.name, there.line, there.file == place.file ? "" : " of " + there.file));
      }
      survey.shots.push_back(std::move(shot));
    }
  }
}

}  // namespace starquake
