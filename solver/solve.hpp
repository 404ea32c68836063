#pragma once

#include <cstddef>
#include <string>

#include "scenario/scenario.hpp"
#include "schedulers/planner/planner.hpp"
#include "solver/checkpointing.hpp"
#include "solver/engine.hpp"
#include "solver/simulation.hpp"
#include "store/results/results.hpp"

namespace starquake {

/// Plans a run on a machine. It allocates nothing, whatever the grid's size. Ranks plan
/// together.
RunSetup set_up(const Scenario& scenario, const Machine& machine, const Rates& rates,
                Options request, Warnings& warnings, const Ranks& ranks = Ranks::alone());
/// The same for work that takes more than the scenario does.
RunSetup set_up(const Scenario& scenario, const Problem& problem, Warnings& warnings,
                const Ranks& ranks = Ranks::alone());

/// The steps that warm StarPU's models for every kind of worker.
int calibration_steps(const Plan& plan);

/// For the plan of a run that is to record its time loop there, or that many of them.
Tracing tracing_for(const RunSetup& setup, const std::string& folder, std::size_t runs = 1);

/// Starts StarPU, runs the scenario and gathers the results. The `warm_up_steps` come before the
/// scenario's own and outside the timing; they are for scenarios without receivers. Without
/// `keeping`, there are no checkpoints, and snapshots only if they have a file. Ranks solve
/// together, and the first gets the results. An `engine` may have StarPU and the medium ready, and
/// may keep them.
Results solve(const Scenario& scenario, const RunSetup& setup, const Observer& observer = {},
              int warm_up_steps = 0, const Keeping* keeping = nullptr,
              const Ranks& ranks = Ranks::alone(), Engine* engine = nullptr,
              SnapshotFile* snapshots = nullptr);

/// The same in a runtime that others use too, so that the results tell nothing of the machine. The
/// fields are read for a checksum only if that is wanted.
Results solve_among_others(Runtime& runtime, const Scenario& scenario, const RunSetup& setup,
                           const Observer& observer, SnapshotFile* snapshots,
                           const SharedMedium* medium, bool with_checksum);

}  // namespace starquake
