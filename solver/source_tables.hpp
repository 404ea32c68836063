#pragma once

#include <vector>

#include "codelets/block_layout.hpp"
#include "mesh/blocks.hpp"

namespace starquake {

/// The recorded phase's sources, dealt to the blocks that they touch.
std::vector<PointTables> place_sources(const Scenario& scenario, const Partition& partition,
                                       const Equation& equation, int threads);

}  // namespace starquake
