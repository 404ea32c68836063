#pragma once

#include "scenario/scenario.hpp"
#include "schedulers/planner/workload.hpp"

namespace starquake {

/// It allocates nothing, whatever the grid's size.
Workload workload_of(const Scenario& scenario);

}  // namespace starquake
