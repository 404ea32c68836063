#pragma once

#include <atomic>
#include <span>

#include "codelets/equations/equation.hpp"
#include "solver/placement.hpp"
#include "solver/shared_medium.hpp"

namespace starquake {

/// Gives the phases of a lone block, which have their layouts, buffers that exist only on the
/// device of the hints' owner. Without a `shared` medium, that many threads build one.
void build_on_device(Runtime& runtime, const Scenario& scenario, const Equation& equation,
                     const Placement& placement, const SharedMedium* shared, const Hints& hints,
                     int threads, std::span<BlockPhase> block);

}  // namespace starquake
