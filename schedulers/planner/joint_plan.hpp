#pragma once

#include "schedulers/planner/problem.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// This rank's plan for its part of a problem. All ranks call it together, each with its own
/// machine, rates and request. Their plans have the same division and the same passes, and either
/// all have windows, of one thickness, or none has. Throws InputError like make_plan().
Plan make_joint_plan(const Problem& problem, const Ranks& ranks, Warnings& warnings);

}  // namespace starquake
