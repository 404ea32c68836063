#pragma once

#include <string_view>
#include <vector>

#include "schedulers/planner/problem.hpp"
#include "schedulers/planner/run_setup.hpp"
#include "support/error.hpp"

namespace starquake {

inline constexpr int kMaxGpus = 1024;
/// Recording and memory grow with a wavefront's depth.
inline constexpr int kMaxWavefront = 10'000;

std::vector<std::string_view> scheduler_names();
/// Whether that scheduler decides by StarPU's performance models.
bool needs_models(std::string_view scheduler);

/// A pure function. Throws InputError for a request that no machine could meet, such as a cap that
/// is too small; it leaves to find_shortages() what this machine cannot.
Plan make_plan(const Workload& workload, Machine machine, Rates rates, Options request,
               Warnings& warnings, bool in_windows = false);

/// Why the machine cannot run the plan, if so. `grid_place` is where the grid was defined.
Warnings find_shortages(const RunSetup& setup, const Place& grid_place);

}  // namespace starquake
