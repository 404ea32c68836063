#include "store/results/observed_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "formats/observations/segy_records.hpp"
#include "formats/observations/station_traces.hpp"
#include "formats/seismograms/recorded_trace.hpp"
#include "store/common/result_files.hpp"
#include "store/results/stored_results.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

/// Nothing if they are those of a run.
std::optional<std::size_t> stored_shot(const StoredResults& stored, const Survey& survey,
                                       std::size_t shot, const Place& place) {
  const Json& summary = stored.summary();
  if (!summary.contains("shots")) {
    if (survey.shots.size() == 1) return std::nullopt;
    throw InputError(place,
                     fmt::format("these are the results of one run, and the case has {} shots",
                                 survey.shots.size()));
  }
  const std::string& name = survey.shots[shot].name;
  const Json& shots = summary["shots"];
  for (std::size_t n = 0; shots.is_array() && n < shots.size(); ++n) {
    if ((survey.shots.size() == 1 && shots.size() == 1) ||
        (shots[n].is_object() && shots[n].value("name", Json()) == name))
      return n;
  }
  throw InputError(place, fmt::format("there is no shot '{}' here", name));
}

std::vector<float> observed_in(const Gather& gather, const Scenario& scenario, const Place& place) {
  const QuantityNames theirs = names_of(gather.quantity);
  if (gather.quantity != scenario.output.quantity) {
    throw InputError(
        place, fmt::format("these results hold the {}, and the case records {}", theirs.name,
                           theirs.name == std::string_view(names_of(scenario.output.quantity).name)
                               ? "another kind"
                               : names_of(scenario.output.quantity).name));
  }
  std::map<std::string, std::size_t> by_name;
  for (std::size_t n = 0; n < gather.receivers.size(); ++n) by_name[gather.receivers[n].name] = n;
  std::vector<float> values = no_observations(scenario);
  TimeFitter fitter(scenario);
  bool has_any = false;
  for (std::size_t n = 0; n < scenario.receivers.size(); ++n) {
    const auto& [name, at, gauge] = scenario.receivers[n];
    const auto found = by_name.find(name);
    if (found == by_name.end()) continue;
    has_any = true;
    const Vec3& there = gather.receivers[found->second].position;
    if (const double apart = std::hypot(at[0] - there[0], at[1] - there[1], at[2] - there[2]);
        apart > scenario.domain.spacing / 2)
      throw InputError(place,
                       fmt::format("its receiver '{}' lies {:g} m from the case's", name, apart));
    const Seismogram& own = gather.seismograms[found->second];
    for (int c = 0; c < theirs.count; ++c)
      fitter.fit(own.channels[c].samples, own.start, own.interval,
                 channel_in(values, scenario, n, c));
  }
  if (has_any) return values;
  throw InputError(place, fmt::format("it has none of the case's receivers, such as '{}'",
                                      scenario.receivers[0].name));
}

/// Where a shot's own traces are, or all shots' if each has its date.
fs::path traces_of(const fs::path& path, const Survey& survey, std::size_t shot) {
  const std::string& name = survey.shots[shot].name;
  for (const fs::path& own :
       {path / name / kSeismogramFolder, path / name, path / (name + ".mseed")}) {
    if (std::error_code ignored; exists(own, ignored)) return own;
  }
  const auto is_at_once = [&](const Shot& other) {
    return other.epoch == survey.shots[shot].epoch;
  };
  if (std::ranges::count_if(survey.shots, is_at_once) == 1) return path;
  throw InputError({path.string()},
                   fmt::format("the shot '{0}' has no date of its own, so its traces must be in a "
                               "folder {0} here, or in {0}.mseed",
                               name));
}

std::function<std::vector<float>(std::size_t)> reader_of(const fs::path& path,
                                                         const Survey& survey) {
  const Place place{path.string()};
  std::error_code ignored;
  if (!exists(path, ignored)) throw InputError(place, "there is no such file or folder");
  const bool is_folder = is_directory(path, ignored);
  if (is_folder &&
      std::ranges::any_of(std::array{kRunJson, kManifestFile, kCheckpointFolder},
                          [&](const char* name) { return exists(path / name, ignored); })) {
    return [stored = StoredResults(path), &survey, place](std::size_t shot) {
      return observed_in(stored.read(stored_shot(stored, survey, shot, place)).gather,
                         survey.scenario_of(shot), place);
    };
  }
  if (!is_folder && is_segy(path))
    return [records = std::make_shared<const SegyRecords>(path, survey)](std::size_t shot) {
      return records->of(shot);
    };
  if (!is_folder && !holds_traces(path))
    throw InputError(place,
                     "this is no SAC or miniSEED file, and its name is not that of SEG-Y, which "
                     "ends in .sgy or .segy");
  return [path, &survey](std::size_t shot) {
    return observed_at_stations(traces_of(path, survey, shot), survey.scenario_of(shot));
  };
}

}  // namespace

Observations read_observations(const fs::path& path, const Survey& survey) {
  return {[read = reader_of(path, survey), &survey, path](std::size_t shot) {
    std::vector<float> values = read(shot);
    const Scenario scenario = survey.scenario_of(shot);
    for (std::size_t n = 0; n < scenario.receivers.size(); ++n) {
      for (int c = 0; c < scenario.output.components(); ++c) {
        const std::span own = channel_in(values, scenario, n, c);
        if (!scenario.zone_of(scenario.receivers[n])) std::ranges::fill(own, NAN);
        if (std::ranges::none_of(own, [](float value) { return std::isinf(value); })) continue;
        throw InputError({path.string()}, fmt::format("the trace of '{}' is not finite",
                                                      scenario.receivers[n].name));
      }
    }
    return values;
  }};
}

}  // namespace starquake
