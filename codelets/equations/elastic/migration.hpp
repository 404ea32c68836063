#pragma once

#include "codelets/equations/equation.hpp"

namespace starquake {

/// For checkpoints of formats 1 and 2, which have one velocity and the stresses half a step after
/// it. One more half step turns those into two velocities. Both arguments must outlive it.
std::unique_ptr<Migration> migration_from_stresses(const Scenario& scenario,
                                                   const Equation& equation, int format, int step);

}  // namespace starquake
