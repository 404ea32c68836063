#pragma once

// A rule as a cuda::RectKernel.

#include <algorithm>
#include <cstdlib>

#include "codelets/kernels/quad.cuh"
#include "support/sizes.hpp"

#include "codelets/kernels/staggered-inl.hpp"

namespace starquake::cuda {

inline constexpr int kTileThreads = 256;

/// The order of the thread blocks: along z, across a strip in y, along x, and then strip by strip.
/// Neighbours in x thus meet in the L2 cache however wide the block is.
struct TileOrder {
  unsigned along_z;
  unsigned per_strip;
  unsigned along_x;
};

template <class Rule, bool kAbsorbing, int kMin>
__global__ void __launch_bounds__(kTileThreads, kMin)
    advance_tiles(const __grid_constant__ Update update, Rect columns, TileOrder order) {
  const unsigned in_plane = blockIdx.x / order.along_z;
  const unsigned in_sweep = in_plane / order.per_strip;
  const unsigned tile_y = in_sweep / order.along_x * order.per_strip + in_plane % order.per_strip;
  const int k = Quad::kCount * static_cast<int>(blockIdx.x % order.along_z * blockDim.x + threadIdx.x);
  const int j = columns.j0 + static_cast<int>(tile_y * blockDim.y + threadIdx.y);
  const int i = columns.i0 + static_cast<int>(in_sweep % order.along_x * blockDim.z + threadIdx.z);
  if (k >= update.layout.nz || j >= columns.j1 || i >= columns.i1) return;

  constexpr int kNear = near_top | near_bottom | (kAbsorbing ? with_memory : 0);
#ifdef PLAIN
  if (update.layout.plain().holds(i, j)) {
    const Column column = locate<Rule, kAbsorbing>(update, i, j);
    advance<Rule>(Levels<Quad, kNear>{update, column, k, k, column.memory[2]});
  } else
#endif
  {
    const Column column = locate<Rule, kAbsorbing>(update, i, j);
    advance<Rule>(Levels<Quad, kNear | near_sides>{update, column, k, k, column.memory[2]});
  }
  STARQUAKE_UNROLL
  for (int side = 0; side < kSides; ++side) pack_levels(update, side, i, j, k);
}

inline int knob(const char* name, int fallback) {
  const char* v = getenv(name);
  return v ? atoi(v) : fallback;
}

template <class Rule>
void rect_kernel(const Update& update, const Rect& columns, Stream stream) {
  if (columns.empty()) return;
  const int quads = divide_up(update.layout.nz, Quad::kCount);
  const int along_z = divide_up(quads, knob("TZ", 32));
  const int tile_z = divide_up(quads, along_z);
  const int tile_x = knob("TX", 2);
  const int tile_y = std::max(1, knob("TT", kTileThreads) / (tile_z * tile_x));
  const int along_x = divide_up(columns.i1 - columns.i0, tile_x);
  const int along_y = divide_up(columns.j1 - columns.j0, tile_y);
  const int strips = divide_up(along_y, std::max(1, knob("TS", 32768) / (tile_y * update.layout.nz)));
  const int per_strip = divide_up(along_y, strips);
  const TileOrder order{static_cast<unsigned>(along_z), static_cast<unsigned>(per_strip),
                        static_cast<unsigned>(along_x)};
  const int m = knob("TM", 2);
  const bool a = update.layout.has_memory();
  launch(m == 2 ? (a ? advance_tiles<Rule, true, 2> : advance_tiles<Rule, false, 2>) :
   m == 3 ? (a ? advance_tiles<Rule, true, 3> : advance_tiles<Rule, false, 3>) : (a ? advance_tiles<Rule, true, 4> : advance_tiles<Rule, false, 4>),
         order.along_z * order.per_strip * order.along_x * strips, dim3(tile_z, tile_y, tile_x),
         stream, update, columns, order);
}

}  // namespace starquake::cuda
