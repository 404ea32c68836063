#pragma once

// What the commands that plan or compute have in common.

#include <optional>
#include <string>

#include "app/computing_flags.hpp"
#include "formats/results_folder.hpp"
#include "scenario/results.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// Plans the scenario on this machine from the flags and the STARPU_* variables, and prints the
/// warnings. What the machine lacks to run it is only a warning too.
RunSetup plan_here(const Scenario& scenario, const CommandLine& line, const Warnings& warnings);

/// Plans and runs the scenario with progress, writes its results to `folder` if there is one, and
/// prints the outcome. All that can be refused is refused first.
void compute(const Scenario& scenario, const CommandLine& line, const Warnings& warnings,
             const std::optional<std::string>& folder, int warm_up_steps);

}  // namespace starquake
