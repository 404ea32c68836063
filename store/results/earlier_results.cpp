#include "store/results/earlier_results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scenario/beginning.hpp"
#include "scenario/fingerprints.hpp"
#include "store/common/result_files.hpp"
#include "store/results/common_json.hpp"
#include "store/results/plan_json.hpp"
#include "store/results/results_folder.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

std::string overwrite_note(const Scenario& scenario) {
  return format_json(
      {{"format", 1}, {"fingerprint", fingerprint_of(scenario)}, {"steps", scenario.steps}});
}

bool is_same_case(const EarlierRun& earlier, const Scenario& scenario) {
  const auto fits = [&](const Scenario& one) {
    return std::ranges::count(all_fingerprints_of(one), earlier.fingerprint.value_or("")) > 0;
  };
  // Earlier releases chose no zones and no filter for the same case, and 0.1 other absorbing cells
  // and steps.
  Scenario older = on_uniform_grid(scenario);
  if (fits(scenario) || fits(older)) return true;
  leave_unfiltered(older);
  if (fits(older)) return true;
  Beginning beginning = Beginning::in_older_scheme(older, {});
  beginning.time_step = earlier.time_step;
  beginning.impose_on(older);
  return fits(older);
}

/// What the results of that run.json have, and the scenario's would lack.
std::optional<std::string> find_loss(const Json& run, const Scenario& scenario) {
  constexpr double kRounding = 1 + 1e-9;
  if (run.contains("shots")) return "are a survey's";
  const double seconds = run.at("steps").get<double>() * run.at("time_step").get<double>();
  if (seconds > kRounding * scenario.steps * scenario.time_step)
    return "are longer than its time.duration";
  if (scenario.receivers.empty()) return std::nullopt;
  for (const std::string name : run.at("formats")) {
    const auto is_that = [&](Format format) {
      return name == kFormatNames[static_cast<int>(format)];
    };
    if (std::ranges::none_of(scenario.output.formats, is_that))
      return fmt::format("have the format \"{}\", which its output.formats lacks", name);
  }
  const std::string quantity = names_of(scenario.output.quantity).name;
  if (const std::string theirs = run.at("quantity"); theirs != quantity)
    return fmt::format("hold the {}, and its output.quantity is \"{}\"", theirs, quantity);
  for (const double period : run.value("spectra", std::vector<double>())) {
    if (std::ranges::count(scenario.output.periods, period) == 0)
      return fmt::format("have spectra at {:g} s, which its output.spectra lacks", period);
  }
  // Release 0.1 wrote no interval.
  if (kRounding * run.value("output_interval", scenario.output_interval) < scenario.output_interval)
    return "are sampled more finely than its output.interval";
  return std::nullopt;
}

}  // namespace

EarlierRun earlier_run(const fs::path& folder) try {
  if (!is_regular_file(folder / kRunJson)) return {};
  const Json json = Json::parse(read_file(folder / kRunJson));
  EarlierRun run{.fingerprint = optional_at<std::string>(json, "fingerprint"),
                 .time_step = json.at("time_step")};
  for (const char* name : kResultFiles) {
    if (lists(json, "files", name)) run.files.emplace_back(name);
  }
  std::vector<std::string> endings;
  if (lists(json, "formats", "sac")) {
    for (const char sensor : names_of(quantity_in(json)).sensors)
      endings.push_back(sac_ending(sensor));
  }
  if (lists(json, "formats", "csv")) endings.emplace_back(kCsvEnding);
  for (const Json& receiver : json.at("receivers")) {
    const std::string name = receiver.at("name");
    if (name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) continue;
    for (const std::string& ending : endings)
      run.files.push_back(fs::path(kSeismogramFolder) / (name + ending));
  }
  return run;
} catch (const Json::exception&) {
  return {};
}

void note_overwrite(const fs::path& folder, const Scenario& scenario) {
  replace_file(folder / kOverwriteFile, overwrite_note(scenario));
}

bool is_overwriting(const fs::path& folder, const Scenario& scenario) {
  return !scenario.has_older_scheme && is_regular_file(folder / kOverwriteFile) &&
         read_file(folder / kOverwriteFile) == overwrite_note(scenario);
}

void refuse_lesser_results(const fs::path& folder, const Scenario& scenario, bool has_checkpoints) {
  const Place place{folder.string()};
  const std::string& case_file = scenario.domain.place.file;
  const EarlierRun earlier = earlier_run(folder);
  if (!earlier.fingerprint) {
    if (!exists(folder / kRunJson) && (has_checkpoints || !holds_run_results(folder))) return;
    throw InputError(place,
                     "this folder holds results, and no run.json that tells their case. Use "
                     "--overwrite to replace them.");
  }
  if (!is_same_case(earlier, scenario)) {
    if (has_checkpoints) return;
    throw InputError(place, fmt::format("the case {} has changed since these results were "
                                        "written. Use --overwrite to replace them.",
                                        case_file));
  }
  const std::optional<std::string> loss =
      interpret_json(folder / kRunJson, kJsonFormat, "a run's summary",
                     [&](const Json& run) { return find_loss(run, scenario); });
  if (!loss) return;
  throw InputError(place,
                   fmt::format("resuming {} would lose finished results: they {}. Choose another "
                               "folder, with a copy of checkpoint/ if there is one, or use "
                               "--overwrite to replace them.",
                               case_file, *loss));
}

}  // namespace starquake
