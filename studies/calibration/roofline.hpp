#pragma once

#include "scenario/scenario.hpp"
#include "schedulers/planner/run_setup.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// What the memory allows a solver that makes one pass over it for each phase. Fused phases, and
/// grids that fit a cache, can exceed it.
struct Roofline {
  double bytes_per_second = 0;  // read plus written
  int bytes_per_update = 0;     // without absorbing layers

  [[nodiscard]] double updates_per_second() const { return bytes_per_second / bytes_per_update; }
};

/// Times the memory of the devices that have work in the plan, and sums over them and the ranks.
/// StarPU must not be running. Throws RunError.
Roofline measure_roofline(const Scenario& scenario, const RunSetup& setup, const Ranks& ranks);

}  // namespace starquake
