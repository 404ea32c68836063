#include "store/results/earlier_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "scenario/beginning.hpp"
#include "scenario/fingerprints.hpp"
#include "store/common/result_files.hpp"
#include "store/results/results_folder.hpp"
#include "store/results/run_json.hpp"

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
  // Earlier releases chose no filter for the same case, and 0.1 other absorbing cells and steps.
  Scenario older = scenario;
  leave_unfiltered(older);
  if (fits(scenario) || fits(older)) return true;
  Beginning beginning = Beginning::in_older_scheme(older, {});
  beginning.time_step = earlier.time_step;
  beginning.impose_on(older);
  return fits(older);
}

/// What the results of that run.json have, and the scenario's would lack.
std::optional<std::string> find_loss(const Json& run, const Scenario& scenario) {
  constexpr double kRounding = 1 + 1e-9;
  if (run.contains("shots")) return "are a survey's";
  const double seconds = run.value("steps", 0.0) * run.value("time_step", 0.0);
  if (seconds > kRounding * scenario.steps * scenario.time_step)
    return "are longer than its time.duration";
  if (scenario.receivers.empty()) return std::nullopt;
  for (const std::string name : run.value("formats", Json::array())) {
    const auto is_that = [&](Format format) {
      return name == kFormatNames[static_cast<int>(format)];
    };
    if (std::ranges::none_of(scenario.output.formats, is_that))
      return fmt::format("have the format \"{}\", which its output.formats lacks", name);
  }
  const std::string quantity = names_of(scenario.output.quantity).name;
  if (const std::string theirs = run.value("quantity", quantity); theirs != quantity)
    return fmt::format("hold the {}, and its output.quantity is \"{}\"", theirs, quantity);
  if (kRounding * run.value("output_interval", scenario.output_interval) < scenario.output_interval)
    return "are sampled more finely than its output.interval";
  return std::nullopt;
}

}  // namespace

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
      interpret_json(folder / kRunJson, 1, "a run's summary",
                     [&](const Json& run) { return find_loss(run, scenario); });
  if (!loss) return;
  throw InputError(place,
                   fmt::format("resuming {} would lose finished results: they {}. Choose another "
                               "folder, with a copy of checkpoint/ if there is one, or use "
                               "--overwrite to replace them.",
                               case_file, *loss));
}

}  // namespace starquake
