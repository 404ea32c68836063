#pragma once

// What a block holds before its first step.

#include <span>

#include "codelets/equations/equation.hpp"
#include "solver/placement.hpp"
#include "solver/shared_medium.hpp"

namespace starquake {

/// Writes the initial fields and the medium of one of a block's x planes in a zone, or of one in
/// the medium's margins, on the host. If there is a `shared` medium, the block's is cut from it.
void fill_plane(const Scenario& scenario, const Equation& equation, const SharedMedium* shared,
                std::span<const BlockPhase> block, int i);

/// Gives the phases of a lone block's zone, which have their layouts, buffers that exist only on
/// the device of the hints' owner. Without a `shared` medium, that many threads build one.
void build_on_device(Runtime& runtime, const Scenario& scenario, const Scheme& scheme,
                     const Placement& placement, const SharedMedium* shared, const Hints& hints,
                     int threads, std::span<BlockPhase> block);

}  // namespace starquake
