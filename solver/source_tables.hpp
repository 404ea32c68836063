#pragma once

#include <vector>

#include "codelets/block_layout.hpp"
#include "codelets/equations/schemes.hpp"
#include "mesh/blocks.hpp"
#include "mesh/source_planes.hpp"

namespace starquake {

/// The sources of a zone's recorded phase, dealt to the blocks that they touch.
std::vector<PointTables> place_sources(const Scenario& scenario, const Partition& partition,
                                       const Scheme& scheme, int threads);
/// The same for any others, in a run of so many steps.
std::vector<PointTables> place_sources(SourcePlanes::Driving driving, int steps,
                                       const Partition& partition, const Scheme& scheme,
                                       int threads);

}  // namespace starquake
