#pragma once

// What the GPU's marches share. A thread block marches a tile of y and z along x, with a thread for
// each quad of cells, and its input passes through a ring of planes in shared memory.

#include <cuda_pipeline.h>

#include "codelets/equations/elastic/kernels/columns.cuh"
#include "codelets/equations/elastic/kernels/tiling.hpp"

namespace starquake::cuda {

using elastic::Tiling;

/// Offsets in shared memory count bytes, which spares an instruction for each address.
STARQUAKE_KERNEL float4* quad_at(void* first, int bytes) {
  return reinterpret_cast<float4*>(static_cast<char*>(first) + bytes);
}

/// A quad in shared memory.
struct SharedColumn {
  const float4* here;
  int k;
  bool is_last;

  template <int kNear>
  static STARQUAKE_KERNEL SharedColumn of(const Levels<Quad, kNear>& levels, const float4* quad) {
    return {quad, levels.k, levels.valid() <= Quad::kCount};
  }

  [[nodiscard]] STARQUAKE_KERNEL Quad own() const { return {*here}; }
  STARQUAKE_KERNEL void announce() const {}

  STARQUAKE_KERNEL void find_taps(bool forward, Quad (&taps)[4]) const {
    const float4 own = *here;
    const float2 before = reinterpret_cast<const float2*>(here)[-1];
    const float2 after = reinterpret_cast<const float2*>(here)[2];
    const Quad above{{0, 0, before.x, before.y}};
    const Quad below{{is_last ? 0 : after.x, is_last ? 0 : after.y, 0, 0}};
    taps[0] = forward ? Quad::join<-1>(above, {own}) : Quad::join<-2>(above, {own});
    taps[1] = forward ? Quad{own} : Quad::join<-1>(above, {own});
    taps[2] = forward ? Quad::join<1>({own}, below) : Quad{own};
    taps[3] = forward ? Quad::join<2>({own}, below) : Quad::join<1>({own}, below);
  }

  /// Whole quads, since single floats would meet in the same banks.
  template <int kCount>
  STARQUAKE_KERNEL void find_end(int from, float (&levels)[kCount]) const {
    const float4* first = here - (k - from) / Quad::kCount;
    STARQUAKE_UNROLL
    for (int n = 0; n < kCount / Quad::kCount; ++n) reinterpret_cast<float4*>(levels)[n] = first[n];
  }
};

/// Starts to bring a quad of some fields, some rows and planes from these levels, to
/// places in shared memory that are so many bytes `apart`.
template <int kFirst, int kCount, int kNear, class Input>
STARQUAKE_KERNEL void fetch_quad(const Levels<Quad, kNear>& levels, const Input& input, int di,
                                 int dj, float4* to, int apart) {
  const Layout& layout = levels.update.layout;
  const auto fetch = [&](const float* first, std::ptrdiff_t stride) {
    STARQUAKE_UNROLL
    for (int c = 0; c < kCount; ++c)
      __pipeline_memcpy_async(quad_at(to, c * apart), first + (kFirst + c) * stride,
                              sizeof(float4));
  };
  if (layout.all().holds(levels.i + di, levels.j + dj)) {
    fetch(levels.in_newer(0) + layout.column(di, dj, Input::kFields), layout.stride);
  } else {
    const FieldColumn line = input.at(levels.update, levels.i + di, afresh(levels.j + dj));
    fetch(line.first + afresh(levels.k), line.stride);
  }
}

/// Copies what a march reads of the tables into shared memory, and points the levels there. A load
/// from the GPU's memory, however small, would make a thread wait for all that it has asked for.
/// The tile has the columns `own` and starts at level k0. Returns what follows the tables.
template <int kTableFloats, int kNear>
STARQUAKE_KERNEL float4* share_tables(const Tiling& tiling, const Rect& own, int k0, float* shared,
                                      Levels<Quad, kNear>& levels) {
  static_assert(kTableFloats % Quad::kCount == 0);
  const Update& update = levels.update;
  const auto copy = [&](const float* from, int count, float* to) {
    for (unsigned n = threadIdx.x; n < static_cast<unsigned>(count); n += blockDim.x)
      to[n] = from[n];
  };
  const auto* closure = reinterpret_cast<const float4*>(update.layout.table.in(update.constants));
  for (unsigned n = threadIdx.x; n < kTableFloats / Quad::kCount; n += blockDim.x)
    reinterpret_cast<float4*>(shared)[n] = closure[n];
  levels.closure = shared + levels.k;
  shared += kTableFloats;
  const int first[3] = {own.i0 - elastic::kStepReach, own.j0 - elastic::kDifferenceReach, k0};
  const int end[3] = {own.i1 + elastic::kStepReach, own.j1 + elastic::kDifferenceReach,
                      min(k0 + tiling.edge_row(2), update.layout.pitch)};
  const int index[3] = {levels.i, levels.j, levels.k};
  STARQUAKE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const AxisLayout& edges = update.layout.axes[axis];
    levels.edges[axis] = shared + (index[axis] - first[axis]);
    levels.edge_rows[axis] = tiling.edge_row(axis);
    for (int row = 0; row < 2; ++row, shared += tiling.edge_row(axis))
      copy(edges.table.in(update.constants) + (row * edges.row_length + first[axis]),
           end[axis] - first[axis], shared);
  }
  return reinterpret_cast<float4*>(shared);
}

/// What a thread does, as the bits of one register.
enum Role : std::uint8_t {
  in_tile = 1,
  advances = 2,
  owns_row = 4,  // of memory variables
  fetches = 8,
  fetches_next = 16,  // the row after its levels', which are the tile's last
  fetches_further = 32,
  further_is_before = 64,
};

/// Where this thread lies.
struct TilePlace {
  Rect own;  // the columns that its block advances
  int k0;    // the tile's first level
  int row;
  /// Those of its cells. Threads without one go through the motions too: behind a branch, the
  /// addresses that all share would take registers of each.
  int j;
  int k;
  int roles;

  /// It has that one of the tile's quads, which count row by row.
  STARQUAKE_KERNEL TilePlace(const Layout& layout, const Rect& columns, const Tiling& tiling,
                             int number) {
    // The tiles at the top come first. Neighbours start together, and so meet in the L2 cache.
    const int after_top = static_cast<int>(blockIdx.x) - tiling.along_x[0] * tiling.along_y;
    const int tile_z = after_top < 0 ? 0 : 1 + after_top % (tiling.along_z - 1);
    const int march =
        after_top < 0 ? static_cast<int>(blockIdx.x) : after_top / (tiling.along_z - 1);
    const int planes = after_top < 0 ? tiling.planes[0] : tiling.planes[1];
    const int width = tiling.rows - elastic::kStepReach;
    const int i0 = columns.i0 + march / tiling.along_y * planes;
    const int j0 = columns.j0 + march % tiling.along_y * width;
    k0 = Quad::kCount * tile_z * (tiling.quads - 2);
    own = {i0, min(i0 + planes, columns.i1), j0, min(j0 + width, columns.j1)};

    row = number / tiling.quads;
    const int quad = number % tiling.quads;
    const int y = j0 - 1 + row;
    const int z = k0 + Quad::kCount * quad;
    j = min(y, own.j1 + 1);
    k = z < layout.nz ? z : k0;
    const bool exists = z < layout.nz && row < tiling.rows;
    const bool has_levels = exists && y < own.j1 + 2 && (quad > 0 || tile_z == 0) &&
                            (quad + 1 < tiling.quads || tile_z + 1 == tiling.along_z);
    // The ring has two rows before the threads' and one after them, which the first three bring.
    const int further = row < 2 ? -2 : tiling.rows - 2;
    const int fetched_end = own.j1 + elastic::kStepReach;
    roles =
        (exists ? in_tile : 0) | (has_levels && y >= own.j0 && y < own.j1 ? advances : 0) |
        (has_levels && owns_index(layout, own, 1, y) ? owns_row : 0) |
        (exists && y < fetched_end ? fetches : 0) | (y > j ? fetches_next : 0) |
        (exists && row < elastic::kStepReach && y + further < fetched_end ? fetches_further : 0) |
        (row < 2 ? further_is_before : 0);
  }

  [[nodiscard]] STARQUAKE_KERNEL bool has(Role role) const { return (roles & role) != 0; }

  /// Starts to bring this thread's share of a plane near its levels. Its own quad goes to `to`.
  template <int kFirst, int kCount, int kNear, class Input>
  STARQUAKE_KERNEL void fetch(const Levels<Quad, kNear>& here, const Input& input, int di,
                              const Tiling& tiling, float4* to) const {
    if (here.i + di >= own.i1 + elastic::kStepReach) return;
    if (has(fetches))
      fetch_quad<kFirst, kCount>(here, input, di, has(fetches_next) ? 1 : 0, to,
                                 tiling.input_bytes);
    const int dj = has(further_is_before) ? -2 : tiling.rows - 2;
    if (has(fetches_further))
      fetch_quad<kFirst, kCount>(here, input, di, dj, quad_at(to, dj * tiling.row_bytes),
                                 tiling.input_bytes);
  }
};

/// Where each plane of a ring begins in shared memory, the oldest first.
template <int kPlanes>
struct Slots {
  int of[kPlanes];

  explicit STARQUAKE_KERNEL Slots(int plane_bytes) {
    STARQUAKE_UNROLL
    for (int n = 0; n < kPlanes; ++n) of[n] = n * plane_bytes;
  }

  /// Makes the oldest the newest, and returns it.
  STARQUAKE_KERNEL int turn() {
    const int oldest = of[0];
    STARQUAKE_UNROLL
    for (int n = 1; n < kPlanes; ++n) of[n - 1] = of[n];
    return of[kPlanes - 1] = oldest;
  }
};

/// Launches a march over some columns, with the tiling that suits this GPU.
template <class Input>
void launch_tiles(void (*kernel)(Update, Input, Rect, Tiling), int most_threads,
                  const elastic::TileContents& contents, const Update& update, const Input& input,
                  const Rect& columns, Stream stream) {
  const Tiling::Room room{most_threads, device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
                          device_attribute(cudaDevAttrMultiProcessorCount)};
  const Tiling tiling = Tiling::of(update.layout.nz, contents, columns, room);
  cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                       cudaFuncAttributeMaxDynamicSharedMemorySize, room.shared_bytes);
  launch_sharing(kernel, static_cast<unsigned>(tiling.marches()),
                 round_up(tiling.rows * tiling.quads, 32), tiling.shared_bytes(contents), stream,
                 update, input, columns, tiling);
  pack_faces(update, columns, stream);
}

}  // namespace starquake::cuda
