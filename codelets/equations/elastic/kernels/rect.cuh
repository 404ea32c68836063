#pragma once

// A staggered rule as a cuda::RectKernel.

#include "codelets/kernels/cuda/quad.cuh"
#include "codelets/kernels/cuda/tiles.hpp"

#include "codelets/equations/elastic/kernels/staggered-inl.hpp"

#include "codelets/equations/elastic/kernels/absorbing-inl.hpp"

namespace starquake::cuda {

/// A rule with inner fields would spill at 128 registers. Prefetching them only crowds the L2
/// cache.
template <class Rule>
inline constexpr int kTilesPerMultiprocessor = Rule::kInnerFields > 0 ? 3 : 4;

/// The order of the thread blocks: along z, across a strip in y, along x, and then strip by strip.
/// Neighbours in x thus meet in the L2 cache however wide the block is. A tile that passes the end
/// of its columns goes on at the top of the next, so that no depth leaves threads idle.
struct TileOrder {
  unsigned column_quads;
  unsigned per_strip;  // rows of tiles
  unsigned per_plane;  // tiles, in a strip
  unsigned along_x;
};

/// The filter's memory variables are loaded late, and in branches that run one after another. Each
/// would wait for the GPU's memory.
template <bool kSides>
STARQUAKE_KERNEL void announce_memories(const Update& update, int i, int j, int k) {
  const Layout& layout = update.layout;
  // Along x the planes behind are in cache already.
  const int index[3] = {i + kStaggeredHalo < layout.nx ? i + kStaggeredHalo : i, j, k};
  STARQUAKE_UNROLL
  for (int axis = kSides ? 0 : 2; axis < 3; ++axis) {
    const AxisLayout& edges = layout.axes[axis];
    if (!edges.absorbs(index[axis])) continue;
    const float* first = axis < 2
                             ? edges.memory.in(update.input.state) +
                                   layout.memory_column(axis, axis == 0 ? index[0] : i, j) + k
                             : update.input.state + layout.z_memory_column(i, j) + edges.compact(k);
    const std::ptrdiff_t stride = axis < 2 ? layout.memory_stride(axis) : edges.absorbing;
    STARQUAKE_UNROLL
    for (int c = 0; c < kMemoryFields; ++c) Quad::announce(first + c * stride);
  }
}

/// The absorbing layers' branches stay even where nothing absorbs. Without them, the compiler would
/// hoist every load and spill.
template <class Rule, bool kAbsorbs, int kAlsoNear = 0>
STARQUAKE_KERNEL void advance_quad(const Update& update, int i, int j, int k) {
  constexpr int kNear = near_top | near_bottom | kAlsoNear;
  constexpr bool kAnnounces = kAbsorbs && Rule::kMemory == Memory::reads;
  const std::ptrdiff_t z_memory = update.layout.z_memory_column(i, j);
  if (update.layout.plain().holds(i, j)) {
    const Column column = locate<Rule>(update, i, j);
    if constexpr (kAnnounces) announce_memories<false>(update, i, j, k);
    advance<Rule>(Levels<Quad, kNear>{update, column, k, k, z_memory});
  } else {
    const Column column = locate<Rule>(update, i, j);
    if constexpr (kAnnounces) announce_memories<true>(update, i, j, k);
    advance<Rule>(Levels<Quad, kNear | near_sides>{update, column, k, k, z_memory});
  }
}

template <class Rule, bool kAbsorbs>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor<Rule>)
    advance_tiles(const __grid_constant__ Update update, Rect columns, TileOrder order) {
  const unsigned in_sweep = blockIdx.x / order.per_plane;
  const unsigned quad = blockIdx.x % order.per_plane * blockDim.x + threadIdx.x;
  const unsigned row = quad / order.column_quads;
  const unsigned tile_y = in_sweep / order.along_x * order.per_strip + row;
  const int k = Quad::kCount * static_cast<int>(quad % order.column_quads);
  const int j = columns.j0 + static_cast<int>(tile_y * blockDim.y + threadIdx.y);
  const int i = columns.i0 + static_cast<int>(in_sweep % order.along_x);
  if (row >= order.per_strip || k >= update.layout.nz || j >= columns.j1) return;
  advance_quad<Rule, kAbsorbs>(update, i, j, k);
  STARQUAKE_UNROLL
  for (int side = 0; side < kSides; ++side) pack_levels(update, side, i, j, k);
}

template <class Rule>
void rect_kernel(const Update& update, const Rect& columns, Stream stream) {
  if (columns.empty()) return;
  const int quads = divide_up(update.layout.nz, Quad::kCount);
  const Tiles tiles(update.layout.nz, columns.j1 - columns.j0, std::min(quads, kMaxTileQuads));
  // With the padding, long columns keep their tiles on the cache's sectors.
  const int column_quads = quads > kMaxTileQuads ? update.layout.pitch / Quad::kCount : quads;
  const TileOrder order{
      static_cast<unsigned>(column_quads), static_cast<unsigned>(tiles.per_strip),
      static_cast<unsigned>(divide_up(tiles.per_strip * column_quads, tiles.quads)),
      static_cast<unsigned>(columns.i1 - columns.i0)};
  constexpr bool kReads = Rule::kMemory == Memory::reads;
  const bool absorbs = update.layout.axes[2].absorbing > 0;
  launch(absorbs ? advance_tiles<Rule, kReads> : advance_tiles<Rule, false>,
         order.per_plane * order.along_x * tiles.strips, dim3(tiles.quads, tiles.width), stream,
         update, columns, order);
}

}  // namespace starquake::cuda
