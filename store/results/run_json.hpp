#pragma once

// run.json, but for the list of files, which the folder adds.

#include "scenario/survey.hpp"
#include "store/results/survey_results.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

Json run_json(const Scenario& scenario, const RunSetup& setup, const Results& results);
/// The setup is that of the largest shot on the first rank.
Json run_json(const Survey& survey, const RunSetup& setup, const SurveyResults& results);

}  // namespace starquake
