#pragma once

// A solid's whole step as a cuda::RectKernel. A thread block marches a tile of y and z along x. The
// velocities pass through a ring of planes in shared memory. The stresses' rates go there too, for
// the differences along y and z, and those along x are summed in registers.

#include <cuda_pipeline.h>

#include "codelets/equations/elastic/kernels/columns.cuh"
#include "codelets/equations/elastic/kernels/tiling.hpp"

namespace starquake::cuda {

using elastic::Tiling;

/// With more, registers would spill.
template <int kMechanisms>
inline constexpr int kStepThreads = kMechanisms > 0 ? 256 : 384;

/// Offsets in shared memory count bytes, which spares an instruction for each address.
STARQUAKE_KERNEL float4* quad_at(void* first, int bytes) {
  return reinterpret_cast<float4*>(static_cast<char*>(first) + bytes);
}

/// A quad in shared memory.
struct SharedColumn {
  const float4* here;
  int k;
  bool is_last;

  [[nodiscard]] STARQUAKE_KERNEL Quad own() const { return {*here}; }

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
  STARQUAKE_KERNEL void find_end(int from, float (&levels)[elastic::kSurfaceLevels]) const {
    const float4* first = here - (k - from) / Quad::kCount;
    reinterpret_cast<float4*>(levels)[0] = first[0];
    reinterpret_cast<float4*>(levels)[1] = first[1];
  }
};

/// Starts to bring a quad of the three velocities, some rows and planes from these levels, to
/// places in shared memory that are so many bytes `apart`.
STARQUAKE_KERNEL void fetch_quad(const Quads& levels, const elastic::Surroundings& velocity, int di,
                                 int dj, float4* to, int apart) {
  const Layout& layout = levels.update.layout;
  const auto fetch = [&](const float* first, std::ptrdiff_t stride) {
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c)
      __pipeline_memcpy_async(quad_at(to, c * apart), first + c * stride, sizeof(float4));
  };
  if (layout.all().holds(levels.i + di, levels.j + dj)) {
    fetch(levels.in_newer(0) + layout.column(di, dj, elastic::Surroundings::kFields),
          layout.stride);
  } else {
    const FieldColumn line = velocity.at(levels.update, levels.i + di, afresh(levels.j + dj));
    fetch(line.first + afresh(levels.k), line.stride);
  }
}

/// Copies what a march reads of the tables into shared memory, and points the levels there. A load
/// from the GPU's memory, however small, would make a thread wait for all that it has asked for.
/// The tile has the columns `own` and starts at level k0. Returns what follows the tables.
STARQUAKE_KERNEL float4* share_tables(const Tiling& tiling, const Rect& own, int k0, float* shared,
                                      Quads& levels) {
  const Update& update = levels.update;
  const auto copy = [&](const float* from, int count, float* to) {
    for (unsigned n = threadIdx.x; n < static_cast<unsigned>(count); n += blockDim.x)
      to[n] = from[n];
  };
  const auto* closure = reinterpret_cast<const float4*>(update.layout.table.in(update.constants));
  for (unsigned n = threadIdx.x; n < elastic::kClosureFloats / Quad::kCount; n += blockDim.x)
    reinterpret_cast<float4*>(shared)[n] = closure[n];
  levels.closure = shared + levels.k;
  shared += elastic::kClosureFloats;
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

template <elastic::Storage kStorage, int kMechanisms>
__global__ void __launch_bounds__(kStepThreads<kMechanisms>, 1)
    march_tiles(const __grid_constant__ Update update,
                const __grid_constant__ elastic::Surroundings velocity, Rect columns,
                Tiling tiling) {
  extern __shared__ float4 shared[];
  const Layout& layout = update.layout;

  // The tiles at the top come first. Neighbours start together, and so meet in the L2 cache.
  const int after_top = static_cast<int>(blockIdx.x) - tiling.along_x[0] * tiling.along_y;
  const int tile_z = after_top < 0 ? 0 : 1 + after_top % (tiling.along_z - 1);
  const int march = after_top < 0 ? static_cast<int>(blockIdx.x) : after_top / (tiling.along_z - 1);
  const int planes = after_top < 0 ? tiling.planes[0] : tiling.planes[1];
  const int width = tiling.rows - elastic::kStepReach;
  const int i0 = columns.i0 + march / tiling.along_y * planes;
  const int j0 = columns.j0 + march % tiling.along_y * width;
  const int k0 = Quad::kCount * tile_z * (tiling.quads - 2);
  const Rect own{i0, min(i0 + planes, columns.i1), j0, min(j0 + width, columns.j1)};

  const int thread = static_cast<int>(threadIdx.x);
  const int row = thread / tiling.quads;
  const int quad = thread % tiling.quads;
  const int j = j0 - 1 + row;
  const int k = k0 + Quad::kCount * quad;
  // Threads without a cell go through the motions too: behind a branch, the addresses that all
  // share would take registers of each.
  Quads here(update, i0 - 1, min(j, own.j1 + 1), k < layout.nz ? k : k0);
  const bool exists = k < layout.nz && row < tiling.rows;
  const bool has_levels = exists && j < own.j1 + 2 && (quad > 0 || tile_z == 0) &&
                          (quad + 1 < tiling.quads || tile_z + 1 == tiling.along_z);

  // The ring has two rows before the threads' and one after them, which the first three bring.
  float4* first = share_tables(tiling, own, k0, reinterpret_cast<float*>(shared), here);
  float4* ring = quad_at(first + thread, 2 * tiling.row_bytes);
  const int further = row < 2 ? -2 : tiling.rows - 2;
  const int fetched_end = own.j1 + elastic::kStepReach;
  int roles =
      (exists ? in_tile : 0) | (has_levels && j >= own.j0 && j < own.j1 ? advances : 0) |
      (has_levels && owns_index(layout, own, 1, j) ? owns_row : 0) |
      (exists && j < fetched_end ? fetches : 0) | (j > here.j ? fetches_next : 0) |
      (exists && row < elastic::kStepReach && j + further < fetched_end ? fetches_further : 0) |
      (row < 2 ? further_is_before : 0);
  const auto has = [&](Role role) { return (roles & role) != 0; };
  const auto fetch = [&](int di, int slot) {
    if (here.i + di < own.i1 + elastic::kStepReach) {
      if (has(fetches))
        fetch_quad(here, velocity, di, has(fetches_next) ? 1 : 0, quad_at(ring, slot),
                   tiling.velocity_bytes);
      const int dj = has(further_is_before) ? -2 : tiling.rows - 2;
      if (has(fetches_further))
        fetch_quad(here, velocity, di, dj, quad_at(ring, slot + dj * tiling.row_bytes),
                   tiling.velocity_bytes);
    }
    __pipeline_commit();
  };
  int slots[Tiling::kVelocityPlanes];  // of the planes from 2 before the cells on
  STARQUAKE_UNROLL
  for (int n = 0; n < Tiling::kVelocityPlanes; ++n) slots[n] = 3 * n * tiling.velocity_bytes;
#pragma unroll 1
  for (int n = 0; n < Tiling::kVelocityPlanes; ++n) fetch(n - 2, 3 * n * tiling.velocity_bytes);

  float4* rates = quad_at(first + thread, 3 * Tiling::kVelocityPlanes * tiling.velocity_bytes);
  int to_other_rates = Tiling::kSharedStresses * tiling.stress_bytes;
  const auto v = [&](int c, int di, int dj) {
    return SharedColumn{
        quad_at(ring, dj * tiling.row_bytes + slots[2 + di] + c * tiling.velocity_bytes), here.k,
        here.valid() <= Quad::kCount};
  };
  const auto g = [&](int field, int /*di*/, int dj) {
    return SharedColumn{quad_at(rates, dj * tiling.row_bytes + field * tiling.stress_bytes), here.k,
                        here.valid() <= Quad::kCount};
  };

  Divergence<Quad> divergence{};

  __pipeline_wait_prior(1);
  __syncthreads();
  for (; here.i < own.i1 + 2; here.move(1)) {
    roles = afresh(roles);
    here.j = afresh(here.j);
    here.k = afresh(here.k);
    const Quads behind = here.moved(-2);
    const bool leaps = has(advances) && behind.i >= i0;
    Cell<kStorage, kMechanisms, Quad> cell;
    cell.load(here);
    // The next plane's cell is not announced: that of all thread blocks would crowd the L2 cache.
    if (leaps) {
      Mass<kStorage, Quad>::announce(behind);
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) Quad::announce(behind.in_state(c));
    }
    Quad e[elastic::stresses];
    Quad found[elastic::stresses];
    find_strains(here, v, e);
    cell.find_rates(here, has(owns_row) && owns_index(layout, own, 0, here.i), e, found);
    if (has(in_tile)) {
      STARQUAKE_UNROLL
      for (int n = 0; n < Tiling::kSharedStresses; ++n)
        *quad_at(rates, n * tiling.stress_bytes) = found[n].raw;
    }
    // Without first values, these would hold their registers all through the loop.
    Mass<kStorage, Quad> mass{};
    Quad older[3]{};
    if (leaps) {
      mass.load(behind);
      STARQUAKE_UNROLL
      for (int c = 0; c < 3; ++c) older[c] = Quad::load(behind.in_state(c));
    }
    __pipeline_wait_prior(0);
    __syncthreads();

    Quad now[3];
    STARQUAKE_UNROLL
    for (int c = 0; c < 3; ++c) now[c] = v(c, -2, 0).own();
    const int oldest = slots[0];
    STARQUAKE_UNROLL
    for (int n = 1; n < Tiling::kVelocityPlanes; ++n) slots[n - 1] = slots[n];
    slots[Tiling::kVelocityPlanes - 1] = oldest;
    fetch(elastic::kStepReach, oldest);
    Quad done[3];
    divergence.add(here, g, found[elastic::sxx], done);

    if (leaps) leap(behind, mass, done, now, older);
    rates = quad_at(rates, to_other_rates);
    to_other_rates = -to_other_rates;
  }
}

template <elastic::Storage kStorage, int kMechanisms>
void step_kernel(const Update& update, const Rect& columns, Stream stream) {
  if (columns.empty()) return;
  const elastic::Surroundings velocity(update.inputs[0]);
  queue_filter<kStorage>(update, velocity, columns, stream);
  const Tiling::Room room{kStepThreads<kMechanisms>,
                          device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
                          device_attribute(cudaDevAttrMultiProcessorCount)};
  const Tiling tiling = Tiling::of(update.layout.nz, update.layout.is_open[1], columns, room);
  auto* kernel = march_tiles<kStorage, kMechanisms>;
  cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                       cudaFuncAttributeMaxDynamicSharedMemorySize, room.shared_bytes);
  launch_sharing(kernel, static_cast<unsigned>(tiling.marches()),
                 round_up(tiling.rows * tiling.quads, 32), tiling.shared_bytes(), stream, update,
                 velocity, columns, tiling);
  pack_faces(update, columns, stream);
}

}  // namespace starquake::cuda
