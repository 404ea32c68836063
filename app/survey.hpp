#pragma once

#include <string>
#include <vector>

#include "api/planned.hpp"
#include "scenario/survey.hpp"
#include "schedulers/planner/lanes.hpp"
#include "store/results/survey_results.hpp"

namespace starquake {

/// A survey's plan for this rank. All ranks make theirs together.
struct PlannedSurvey {
  /// Prints the warnings, with the planner's own.
  PlannedSurvey(const Survey& survey, const Choices& choices, Warnings found, const Ranks& ranks);

  Warnings warnings;
  Request request;
  Machine machine;
  RunSetup setup;  // of the largest shot, if it had the machine to itself
  Lanes lanes;
  Warnings shortages;
  std::vector<std::vector<SurveyDevice>> devices;  // by rank; on the first only
};

/// The plan in a few aligned lines.
std::string describe(const Survey& survey, const PlannedSurvey& planned);

}  // namespace starquake
