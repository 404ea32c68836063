#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "codelets/block_layout.hpp"
#include "codelets/equations/schemes.hpp"
#include "mesh/blocks.hpp"

namespace starquake {

/// One probe's reading in one block.
struct Piece {
  std::int64_t block;
  int zone;
  int probe;       // among those of all the block's zones
  int order = -1;  // among the pieces of a channel that ranks share
};

/// The sources and receivers, dealt to the blocks that they touch.
struct Placement {
  int recorded = 0;                              // the phase that has the probes
  std::vector<std::vector<PointTables>> tables;  // [zone][block], of that phase
  /// A channel is the sum of its pieces, in order. A stencil that straddles blocks or densities, or
  /// that a wavefront crosses, is cut into single columns, which add up exactly as the whole would.
  /// Those of other ranks are missing.
  std::vector<std::vector<Piece>> channels;  // [receiver][component]

  [[nodiscard]] const PointTables& of(int zone, int phase, std::int64_t block) const {
    static const PointTables none;
    return phase == recorded ? tables[zone][block] : none;
  }
  /// Those of a block in the zones above one.
  [[nodiscard]] int probes_before(std::size_t zone, std::int64_t block) const;
};

/// A channel as a sum over columns, each with its zone.
using Reading = std::vector<std::pair<int, ColumnWeights>>;

/// The nth of the receivers' channels. From any thread.
Reading reading_of(const Scenario& scenario, const Schemes& schemes, std::size_t channel);

/// For sources that are placed already, by zone, and any channels.
Placement place_readings(std::vector<std::vector<PointTables>> sources,
                         std::vector<Reading> channels, const Schemes& schemes,
                         const Partition& partition);

/// Strains may be followed by `more` channels.
Placement place_points(const Scenario& scenario, const Schemes& schemes, const Partition& partition,
                       bool probes_by_column, int threads, std::vector<Reading> more = {});

}  // namespace starquake
