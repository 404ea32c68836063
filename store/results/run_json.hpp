#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "scenario/survey.hpp"
#include "store/results/results.hpp"
#include "store/results/run_summary.hpp"
#include "store/results/survey_results.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

/// An object that holds only the format and the program's version.
Json versioned_json();

/// `node` is the first rank on it, which stands for its name.
Json machine_json(const Machine& machine, int node = 0);

/// Within the folder of the models, whose own path would name the user. Null for no file.
Json tuning_file_json(const std::filesystem::path& file);

Json meter_json(const MeterInfo& meter);

/// What `check` prints: the keys of run.json that are known beforehand.
Json plan_json(const Scenario& scenario, const RunSetup& setup);

Json run_json(const Scenario& scenario, const RunSetup& setup, const Results& results);

/// The setup is that of the largest shot on the first rank.
Json survey_plan_json(const Survey& survey, const RunSetup& setup);
Json survey_json(const Survey& survey, const RunSetup& setup, const SurveyResults& results);

/// From a run.json of any release. Throws InputError.
RunSummary read_run_summary(const std::filesystem::path& file);

/// What a folder's run.json says of the run that wrote it; nothing if it is missing or damaged.
struct EarlierRun {
  std::vector<std::filesystem::path> files;  // within the folder
  std::optional<std::string> fingerprint;
  double time_step = 0;
};

EarlierRun earlier_run(const std::filesystem::path& folder);

}  // namespace starquake
