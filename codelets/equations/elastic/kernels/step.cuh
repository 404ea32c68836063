#pragma once

// Both phases of a staggered step in one pass over memory, as a cuda::StepKernel.
//
// A row is one x plane of a strip. Thread blocks take the rows in order: each row of the first
// phase is followed by a row of the second, some rows back and trailing by the halo width in x and
// y. What the first has read and written is then still in the L2 cache. The first phase waits for
// nothing, and flags each finished tile; the second waits for the tiles within its stencil.
// Thread blocks start in the order of their indices, so those that it waits for are running or
// done.

#include <algorithm>

#include "codelets/equations/elastic/kernels/rect.cuh"

namespace starquake::cuda {

struct StepOrder {
  Rect columns[2];  // by phase
  Rect lead;        // covers the first, and the second moved up to it
  int rows;         // of all strips
  int first_row;    // of this launch
  int lag;
  int per_strip;
  int along_y;
  unsigned* flags;  // [y][z][x]
};

STARQUAKE_KERNEL unsigned* flag_of(const StepOrder& order, int plane, int y, int z) {
  const int at = (y * static_cast<int>(gridDim.x) + z) * (order.lead.i1 - order.lead.i0) + plane;
  return order.flags + at;
}

STARQUAKE_KERNEL void raise_flag(const unsigned* flag) {
  asm volatile("red.release.gpu.add.u32 [%0], 1;" : : "l"(flag) : "memory");
}

STARQUAKE_KERNEL bool is_raised(const unsigned* flag) {
  unsigned seen = 0;
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
  return seen != 0;
}

/// A GPU that started its thread blocks in another order would fail here, and not hang.
STARQUAKE_KERNEL void wait_for_flag(const unsigned* flag) {
  constexpr int kMostPolls = 1 << 28;
  for (int polls = 0; !is_raised(flag); ++polls) {
    if (polls == kMostPolls) __trap();
  }
}

/// A trailing tile straddles two leading ones in y. For each, its stencil takes five planes, and
/// the tiles above and below the middle one. A thread waits for one of these.
STARQUAKE_KERNEL void wait_for_stencil(const StepOrder& order, int plane, int tile, int thread) {
  constexpr int kPlanes = 2 * kStaggeredHalo + 1;
  const int n = thread / 2;
  const int x = plane - (n < kPlanes ? n : kStaggeredHalo);
  const int y = tile - thread % 2;
  const int z = static_cast<int>(blockIdx.x) + (n < kPlanes ? 0 : 2 * (n - kPlanes) - 1);
  if (n < kPlanes + 2 && x >= 0 && y >= 0 && z >= 0 && z < static_cast<int>(gridDim.x))
    wait_for_flag(flag_of(order, x, y, z));
}

/// The medium is all that the second phase takes from memory, so it travels during the wait.
template <class Rule>
STARQUAKE_KERNEL void announce_medium(const Update& update, int i, int j, int k) {
  const float* medium = update.layout.medium.values.in(update.constants) + k;
  STARQUAKE_UNROLL
  for (int array = 0; array < Rule::kMediumArrays; ++array) {
    const int plane = Rule::is_averaged(array) ? i + 1 : i;
    Quad::announce(medium + update.layout.medium.column(plane, j, Rule::kMediumArrays) +
                   array * update.layout.medium.stride);
  }
}

template <class First, class Second, bool kAbsorbs>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor<Second>)
    advance_rows(const __grid_constant__ Update first, const __grid_constant__ Update second,
                 const __grid_constant__ StepOrder order) {
  const bool trails = static_cast<int>(blockIdx.y) >= order.per_strip;
  const int row = order.first_row + static_cast<int>(blockIdx.z) - (trails ? order.lag : 0);
  if (row < 0 || row >= order.rows) return;
  const int planes = order.lead.i1 - order.lead.i0;
  const int tile =
      (row / planes - (trails ? 1 : 0)) * order.per_strip + static_cast<int>(blockIdx.y);
  if (tile >= order.along_y) return;
  const int plane = row % planes;
  const int back = trails ? kStaggeredHalo : 0;
  const int i = order.lead.i0 + plane - back;
  const int j = order.lead.j0 + static_cast<int>(tile * blockDim.y + threadIdx.y) - back;
  const int k = Quad::kCount * static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int thread = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
  const bool has_work = k < first.layout.nz && order.columns[trails ? 1 : 0].holds(i, j);

  if (!trails) {
    if (has_work) advance_quad<First, kAbsorbs>(first, i, j, k);
    __syncthreads();
    if (thread == 0) raise_flag(flag_of(order, plane, tile, static_cast<int>(blockIdx.x)));
    return;
  }
  if (has_work) announce_medium<Second>(second, i, j, k);
  wait_for_stencil(order, plane, tile, thread);
  __syncthreads();
  if (has_work) advance_quad<Second, kAbsorbs, near_leader>(second, i, j, k);
}

/// The cache must hold what lies between the phases, which grows with the threads in flight.
inline bool step_fits_cache(int resident_tiles) {
  constexpr double kBytesPerPoint = 140;
  return kBytesPerPoint * resident_tiles * kTileThreads * Quad::kCount <=
         device_attribute(cudaDevAttrL2CacheSize);
}

template <class First, class Second>
void step_kernel(const Update& first, const Rect& leading, const Update& second,
                 const Rect& trailing, Stream stream) {
  static_assert(kTileThreads / kMaxTileQuads >= 2 * kStaggeredHalo,
                "a stencil must not reach beyond the tile before");
  const Layout& layout = first.layout;
  const int resident =
      device_attribute(cudaDevAttrMultiProcessorCount) * kTilesPerMultiprocessor<Second>;
  const Rect lead = leading.joined(trailing.trailing(-kStaggeredHalo));
  const Tiles tiles = Tiles::aligned(layout.nz, std::max(1, lead.j1 - lead.j0));
  const std::ptrdiff_t flags = std::ptrdiff_t{lead.i1 - lead.i0} * tiles.along_y * tiles.along_z;
  const int rows = tiles.strips * (lead.i1 - lead.i0);
  if (leading.empty() || trailing.empty() || flags > second.layout.tile_flag_count ||
      !step_fits_cache(resident)) {
    rect_kernel<First>(first, leading, stream);
    rect_kernel<Second>(second, trailing, stream);
    return;
  }

  // The lag is the rows in flight. Closer, the second phase waits; further back, the cache has lost
  // its data.
  const int lag = 1 + resident / (2 * tiles.along_z * tiles.per_strip);
  StepOrder order{{leading, trailing},
                  lead,
                  rows,
                  0,
                  lag,
                  tiles.per_strip,
                  tiles.along_y,
                  second.layout.tile_flags.in(second.state)};
  cudaMemsetAsync(order.flags, 0, flags * sizeof(unsigned), stream);
  const bool absorbs = layout.axes[2].absorbing > 0;
  constexpr int kMostRows = 65'535;  // of a launch
  for (; order.first_row < rows + lag; order.first_row += kMostRows) {
    launch(
        absorbs ? advance_rows<First, Second, true> : advance_rows<First, Second, false>,
        dim3(tiles.along_z, 2 * tiles.per_strip, std::min(kMostRows, rows + lag - order.first_row)),
        dim3(tiles.quads, tiles.width), stream, first, second, order);
  }
}

}  // namespace starquake::cuda
