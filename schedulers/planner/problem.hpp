#pragma once

#include "api/include/starquake.hpp"
#include "schedulers/planner/costs.hpp"
#include "schedulers/planner/rates.hpp"
#include "schedulers/planner/workload.hpp"

namespace starquake {

/// What every part of the planner is given.
struct Problem {
  const Workload& workload;
  const Machine& machine;
  const Rates& rates;
  const Options& request;   // what the user has fixed; the planner chooses the rest
  bool in_windows = false;  // even if all would fit: another rank needs them

  [[nodiscard]] CostModel costs() const { return {workload, machine, rates}; }
};

}  // namespace starquake
