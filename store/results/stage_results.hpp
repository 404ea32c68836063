#pragma once

#include "scenario/scenario.hpp"
#include "store/results/results.hpp"
#include "store/results/results_folder.hpp"

namespace starquake {

/// Stages the seismograms in each of the scenario's formats, and the peak maps. Throws RunError.
void stage_results(const Scenario& scenario, const Results& results, ResultsFolder& folder);

}  // namespace starquake
