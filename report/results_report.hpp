#pragma once

// What a run or a survey has given, in a few lines of text and as report.html.

#include <string>
#include <vector>

#include "report/plan_facts.hpp"
#include "scenario/survey.hpp"
#include "store/results/survey_results.hpp"

namespace starquake {

/// A survey's plan. The setup is that of its largest shot.
Facts survey_facts(const Survey& survey, const RunSetup& setup,
                   const std::vector<SurveyDevice>& devices);

/// The speed and the checksum, and the energy if there is a figure.
std::string summary_of(const RunSetup& setup, const Results& results);
std::string summary_of(const SurveyResults& results);

/// `snapshots` is null if the run took none.
std::string results_page(const Scenario& scenario, const RunSetup& setup, const Results& results,
                         const Warnings& warnings, const NetcdfFile* snapshots);
std::string results_page(const Survey& survey, const RunSetup& setup, const SurveyResults& results,
                         const Warnings& warnings);

}  // namespace starquake
