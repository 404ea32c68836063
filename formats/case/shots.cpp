#include "formats/case/shots.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "formats/case/mechanism.hpp"
#include "formats/case/points.hpp"
#include "formats/case/sources.hpp"
#include "formats/common/segy_reader.hpp"
#include "formats/stations/segy_geometry.hpp"
#include "formats/stations/station_file.hpp"

namespace starquake {
namespace {

/// A shot, and the line that made it.
struct ListedShot {
  Shot shot;
  Place place;
};

std::vector<ListedShot> at_points_of_file(const ShotKeys& keys, const Scenario& common,
                                          Warnings& warnings) {
  exclude("file", keys.position, keys.latitude, keys.longitude, keys.depth);
  const Source source = read_unplaced_source(keys);
  const std::filesystem::path file = file_of(keys.file);
  const Domain& domain = common.domain;
  const Locator locator{domain.frame, read_crs(keys.crs, domain.frame)};
  std::vector<Station> points;
  if (is_segy(file)) {
    for (const FieldRecord& record : read_segy_geometry(file, locator))
      points.push_back(record.shot);
  } else {
    points = read_shot_points(file, locator);
  }
  std::vector<ListedShot> listed;
  bool has_elevation = false;
  for (Station& point : points) {
    point.position = shot_on_terrain(domain, point, source.pressure != 0);
    if (const std::optional<std::string> fault = fault_of_position(point.position, domain)) {
      throw InputError(point.place, fmt::format("the shot at [{:.10g}] {}",
                                                fmt::join(point.position, ", "), *fault));
    }
    has_elevation = has_elevation || point.elevation != 0;
    const Source there = placed(source, point.position, domain.frame, point.is_geographic);
    if (point.is_geographic) refuse_depth_in_km(there, domain, point.place);
    listed.push_back({{point.name, {there}, 0, common.epoch}, point.place});
  }
  if (has_elevation && !domain.terrain) {
    warnings.push_back(Place{file.string()}.describe(
        "elevations are ignored: the surface is flat, and each shot lies at its depth."));
  }
  return listed;
}

/// Those that have a name got it from a file.
std::vector<ListedShot> expand(const ShotKeys& keys, const Scenario& common, Warnings& warnings) {
  if (count_given(keys.position, keys.latitude || keys.longitude, keys.line, keys.grid,
                  keys.file) != 1)
    keys.refuse("needs exactly one of: position; latitude and longitude; line; grid; file");
  if (keys.file && has_mechanism(keys)) return at_points_of_file(keys, common, warnings);
  std::vector<ListedShot> listed;
  if (keys.file) {
    if (is_segy(*keys.file))
      keys.file.refuse("gives only the shots' positions. Add a mechanism and a time_function.");
    for (Shot& shot : read_shots_in_file(keys, common, warnings))
      listed.push_back({std::move(shot), keys.file.place});
    if (listed.size() == 1 && keys.name) listed[0].shot.name.clear();
    return listed;
  }
  exclude("a shot that has no file", keys.crs);
  const auto add = [&](const Source& source) {
    listed.push_back({{"", {source}, 0, common.epoch}, keys.name.place});
  };
  if (keys.line || keys.grid) {
    const Source source = read_unplaced_source(keys);
    for (const Vec3& position : read_spread(keys, common.domain, ""))
      add(placed(source, position, common.domain.frame, /*is_geographic=*/false));
  } else {
    add(read_typed_source(keys, common.domain));
  }
  return listed;
}

std::optional<double> read_aperture(const Number& key, const Scenario& common) {
  if (!key) return std::nullopt;
  if (positive(key) < common.domain.spacing)
    key.refuse(
        fmt::format("= {:g} m is less than the spacing of {:g} m", *key, common.domain.spacing));
  if (common.boundaries.closed_sides)
    key.refuse("needs absorbing sides: closed ones would move with each shot");
  return *key;
}

}  // namespace

void read_shots(const Description& keys, Survey& survey, Warnings& warnings) {
  if (keys.shot.value.empty()) keys.shot.refuse("is missing: a survey needs at least one [[shot]]");
  survey.aperture = read_aperture(keys.survey.aperture, survey.common);
  std::map<std::string, Place> taken;
  for (const ShotKeys& own : *keys.shot) {
    require_kind_of_source(own, survey.common);
    std::vector<ListedShot> listed = expand(own, survey.common, warnings);
    const bool is_one = listed.size() == 1 && !own.line && !own.grid;
    for (std::size_t n = 0; n < listed.size(); ++n) {
      auto& [shot, place] = listed[n];
      if (!own.name) {
        if (shot.name.empty()) shot.name = numbered("shot", survey.shots.size());
      } else if (shot.name.empty() && !is_one) {
        shot.name = numbered(*own.name, n);
      } else {
        shot.name = *own.name + shot.name;
      }
      if (const std::optional<std::string> fault = fault_of_name(shot.name))
        throw InputError(place, "shot.name " + *fault);
      if (const auto [earlier, fresh] = taken.try_emplace(shot.name, place); !fresh) {
        throw InputError(
            place, fmt::format("shot.name '{}' is a duplicate: the shot {} already has that name",
                               shot.name, earlier->second.seen_from(place)));
      }
      survey.shots.push_back(std::move(shot));
    }
  }
}

}  // namespace starquake
