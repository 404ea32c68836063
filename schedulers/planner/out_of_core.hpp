#pragma once

#include "schedulers/planner/problem.hpp"

namespace starquake {

/// What the host may hold: the user's cap, within the machine's memory.
double host_limit(const Problem& problem);

/// The fastest plan with these workers that passes the grid through a memory too small for it: the
/// GPUs' if it has any, and otherwise the host's. If none fits, the one that comes nearest; its
/// host_bytes or gpu_bytes are then the least that would do.
Plan plan_out_of_core(const Problem& problem, const Plan& workers);

/// By how much a plan exceeds the limits of the host and of the GPUs; at most 1 if it fits.
struct Fullness {
  double host = 0;
  double gpu = 0;

  [[nodiscard]] bool fits() const { return host <= 1 && gpu <= 1; }
};

Fullness fullness_of(const Problem& problem, const Plan& plan);

}  // namespace starquake
