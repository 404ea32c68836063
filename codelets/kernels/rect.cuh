#pragma once

// A staggered rule as a cuda::RectKernel.

#include "codelets/kernels/quad.cuh"
#include "codelets/kernels/tiles.hpp"

#include "codelets/kernels/staggered-inl.hpp"

namespace starquake::cuda {

/// A rule with inner fields would spill at 128 registers. Prefetching them only crowds the L2
/// cache.
template <class Rule>
inline constexpr int kTilesPerMultiprocessor = Rule::kInnerFields > 0 ? 3 : 4;

/// The order of the thread blocks: along z, across a strip in y, along x, and then strip by strip.
/// Neighbours in x thus meet in the L2 cache however wide the block is.
struct TileOrder {
  unsigned along_z;
  unsigned per_strip;
  unsigned along_x;
};

/// The absorbing layers' memory variables are loaded late, and in branches that run one after
/// another. Each would wait for the GPU's memory.
template <bool kSides>
STARQUAKE_KERNEL void announce_memories(const Layout& layout, const Column& column, int k) {
  const AxisLayout& z = layout.axes[2];
  STARQUAKE_UNROLL
  for (int axis = kSides ? 0 : 2; axis < 3; ++axis) {
    if (axis < 2 ? column.memory[axis] == nullptr : !z.absorbs(k)) continue;
    const float* first = column.memory[axis] + (axis < 2 ? k : z.compact(k));
    const std::ptrdiff_t stride = axis < 2 ? layout.memory_stride(axis) : z.absorbing;
    STARQUAKE_UNROLL
    for (int c = 0; c < kMemoryFields; ++c) Quad::announce(first + c * stride);
  }
}

/// The absorbing layers' branches stay even where nothing absorbs. Without them, the compiler would
/// hoist every load and spill.
template <class Rule, bool kAbsorbs, int kAlsoNear = 0>
STARQUAKE_KERNEL void advance_quad(const Update& update, int i, int j, int k) {
  constexpr int kNear = near_top | near_bottom | kAlsoNear;
  if (update.layout.plain().holds(i, j)) {
    const Column column = locate<Rule>(update, i, j);
    if constexpr (kAbsorbs) announce_memories<false>(update.layout, column, k);
    advance<Rule>(Levels<Quad, kNear>{update, column, k, k, column.memory[2]});
  } else {
    const Column column = locate<Rule>(update, i, j);
    if constexpr (kAbsorbs) announce_memories<true>(update.layout, column, k);
    advance<Rule>(Levels<Quad, kNear | near_sides>{update, column, k, k, column.memory[2]});
  }
}

template <class Rule, bool kAbsorbs>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor<Rule>)
    advance_tiles(const __grid_constant__ Update update, Rect columns, TileOrder order) {
  const unsigned in_plane = blockIdx.x / order.along_z;
  const unsigned in_sweep = in_plane / order.per_strip;
  const unsigned tile_y = in_sweep / order.along_x * order.per_strip + in_plane % order.per_strip;
  const int k =
      Quad::kCount * static_cast<int>(blockIdx.x % order.along_z * blockDim.x + threadIdx.x);
  const int j = columns.j0 + static_cast<int>(tile_y * blockDim.y + threadIdx.y);
  const int i = columns.i0 + static_cast<int>(in_sweep % order.along_x);
  if (k >= update.layout.nz || j >= columns.j1) return;
  advance_quad<Rule, kAbsorbs>(update, i, j, k);
  STARQUAKE_UNROLL
  for (int side = 0; side < kSides; ++side) pack_levels(update, side, i, j, k);
}

template <class Rule>
void rect_kernel(const Update& update, const Rect& columns, Stream stream) {
  if (columns.empty()) return;
  const Tiles tiles = Tiles::even(update.layout.nz, columns.j1 - columns.j0);
  const TileOrder order{static_cast<unsigned>(tiles.along_z),
                        static_cast<unsigned>(tiles.per_strip),
                        static_cast<unsigned>(columns.i1 - columns.i0)};
  const bool absorbs = update.layout.axes[2].absorbing > 0;
  launch(absorbs ? advance_tiles<Rule, true> : advance_tiles<Rule, false>,
         order.along_z * order.per_strip * order.along_x * tiles.strips,
         dim3(tiles.quads, tiles.width), stream, update, columns, order);
}

}  // namespace starquake::cuda
