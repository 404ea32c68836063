#pragma once

#include "scenario/scenario.hpp"
#include "store/results/results.hpp"
#include "store/results/results_folder.hpp"

namespace starquake {

/// Stages the seismograms in each of the scenario's formats, the peak maps, and the file of
/// snapshots if there is one. Throws RunError.
void stage_results(const Scenario& scenario, const Results& results,
                   const std::optional<std::filesystem::path>& snapshots, ResultsFolder& folder);

}  // namespace starquake
