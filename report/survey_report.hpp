#pragma once

#include <string>
#include <vector>

#include "report/plan_facts.hpp"
#include "scenario/survey.hpp"
#include "store/results/survey_results.hpp"

namespace starquake {

/// A survey's plan. The setup is that of its largest shot; the devices are listed if there are any.
Facts survey_facts(const Survey& survey, const RunSetup& setup,
                   const std::vector<SurveyDevice>& devices);

/// The shots that were done, in what time and at what rate.
std::string survey_outcome(const SurveyResults& results);

/// report.html
std::string survey_page(const Survey& survey, const RunSetup& setup, const SurveyResults& results,
                        const Warnings& warnings);

}  // namespace starquake
