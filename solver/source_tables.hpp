#pragma once

#include <vector>

#include "codelets/block_layout.hpp"
#include "codelets/equations/schemes.hpp"
#include "mesh/blocks.hpp"

namespace starquake {

/// The sources of a zone's recorded phase, dealt to the blocks that they touch.
std::vector<PointTables> place_sources(const Scenario& scenario, const Partition& partition,
                                       const Scheme& scheme, int threads);

}  // namespace starquake
