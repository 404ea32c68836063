#pragma once

#include "api/include/starquake.hpp"
#include "scenario/scenario.hpp"
#include "schedulers/planner/workload.hpp"

namespace starquake {

/// It allocates nothing, whatever the grid's size.
Workload workload_of(const Scenario& scenario, const Options& request = {});

}  // namespace starquake
