#pragma once

// How the GPU's staggered kernels cut a plane into the tiles of thread blocks.

#include <algorithm>

#include "support/text/sizes.hpp"

namespace starquake::cuda {

/// Four thread blocks of this size share a multiprocessor, with 128 registers per thread. With
/// fewer, spills take from the L2 cache's bandwidth, which is what limits the kernel.
inline constexpr int kTileThreads = 128;
inline constexpr int kMaxTileQuads = 32;
/// The points in one plane of a strip.
inline constexpr int kStripPoints = 32'768;

/// A thread takes a quad: four points along z. Tiles along y are grouped into strips.
struct Tiles {
  /// The fewest tiles along z, all of a size.
  static Tiles even(int nz, int columns) {
    const int all = divide_up(nz, 4);
    return {nz, columns, divide_up(all, divide_up(all, kMaxTileQuads))};
  }

  /// Tiles that end on cache lines, unless they would leave many threads idle.
  static Tiles aligned(int nz, int columns) {
    const int all = divide_up(nz, 4);
    const int padded = round_up(all, kMaxTileQuads / 2);
    if (all <= kMaxTileQuads || 5 * padded > 6 * all) return even(nz, columns);
    return {nz, columns, padded % kMaxTileQuads == 0 ? kMaxTileQuads : kMaxTileQuads / 2};
  }

  Tiles(int nz, int columns, int tile_quads)
      : quads(tile_quads),
        width(kTileThreads / quads),
        along_z(divide_up(nz, 4 * quads)),
        along_y(divide_up(columns, width)),
        strips(divide_up(along_y, std::max(1, kStripPoints / (width * nz)))),
        per_strip(divide_up(along_y, strips)) {}

  int quads;  // of a tile, along z
  int width;  // of a tile, in columns along y
  int along_z;
  int along_y;
  int strips;
  int per_strip;
};

}  // namespace starquake::cuda
