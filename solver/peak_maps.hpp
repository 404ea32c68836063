#pragma once

#include "scenario/peak_motion.hpp"
#include "solver/block_store.hpp"

namespace starquake {

/// The peak motion that the blocks have followed; `territory` is all of them. The first rank gets
/// that of all, and the others nothing.
PeakMotion gather_peak_maps(const Scenario& scenario, const Block& territory,
                            const BlockStore& store, const Ranks& ranks);

}  // namespace starquake
