#pragma once

#include <cstdint>
#include <vector>

#include "codelets/block_layout.hpp"
#include "mesh/blocks.hpp"
#include "mesh/grid.hpp"

namespace starquake {

/// One probe's reading in one block.
struct Piece {
  std::int64_t block;
  int probe;
  int order = -1;  // among the pieces of a channel that ranks share
};

/// The sources and receivers, dealt to the blocks that they touch.
struct Placement {
  int recorded = 0;                              // the phase that has the probes
  std::vector<std::vector<PointTables>> tables;  // [phase][block]
  /// A channel is the sum of its pieces, in order. A stencil that straddles blocks or densities, or
  /// that a wavefront crosses, is cut into single columns, which add up exactly as the whole would.
  /// Those of other ranks are missing.
  std::vector<std::vector<Piece>> channels;  // [receiver * fields + field]
};

Placement place_points(const Scenario& scenario, const Grid& grid, const Partition& partition,
                       const Equation& equation, bool probes_by_column, int threads);

}  // namespace starquake
