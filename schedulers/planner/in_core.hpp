#pragma once

// Plans that keep every block where it is computed. Both take a plan with its workers, scheduler
// and halo mode, and give the fastest one like it.

#include <optional>

#include "schedulers/planner/problem.hpp"

namespace starquake {

/// The values of TaskOrder::fused_steps that are worth trying on the plan's workers.
std::vector<int> fused_steps_to_try(const Workload& workload, const Plan& plan);

/// Sets a plan's memory_bytes, and takes the host to hold them all.
void count_memory(const Workload& workload, Plan& plan);

Plan plan_on_cores(const Problem& problem, Plan plan);

/// Nothing if the blocks do not fit. The cores may be left without a share.
std::optional<Plan> plan_on_gpus(const Problem& problem, Plan plan);

}  // namespace starquake
