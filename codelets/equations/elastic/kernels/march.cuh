#pragma once

// A flat solid's whole step as a cuda::RectKernel. The stresses' rates go to shared memory, for the
// differences along y and z, and those along x are summed in registers.

#include "codelets/equations/elastic/kernels/tiles.cuh"

namespace starquake::cuda {

/// With more, registers would spill.
template <int kMechanisms>
inline constexpr int kStepThreads = kMechanisms > 0 ? 256 : 384;

template <elastic::Storage kStorage, int kMechanisms>
__global__ void __launch_bounds__(kStepThreads<kMechanisms>, 1)
    march_tiles(const __grid_constant__ Update update,
                const __grid_constant__ elastic::Surroundings velocity, Rect columns,
                Tiling tiling) {
  using elastic::kSharedStresses;
  using elastic::kVelocityPlanes;
  extern __shared__ float4 shared[];
  const Layout& layout = update.layout;
  const int thread = static_cast<int>(threadIdx.x);
  TilePlace place(layout, columns, tiling, thread);
  const Rect& own = place.own;
  Quads here(update, own.i0 - 1, place.j, place.k);
  float4* first = share_tables<elastic::kClosureFloats>(tiling, own, place.k0,
                                                        reinterpret_cast<float*>(shared), here) +
                  thread;
  float4* ring = quad_at(first, 2 * tiling.row_bytes);
  const auto fetch = [&](int di, int slot) {
    place.fetch<0, 3>(here, velocity, di, tiling, quad_at(ring, slot));
    __pipeline_commit();
  };
  Slots<kVelocityPlanes> slots(3 * tiling.input_bytes);  // from 2 before the cells on
#pragma unroll 1
  for (int n = 0; n < kVelocityPlanes; ++n) fetch(n - 2, 3 * n * tiling.input_bytes);

  float4* rates = quad_at(first, 3 * kVelocityPlanes * tiling.input_bytes);
  int to_other_rates = kSharedStresses * tiling.cell_bytes;
  const auto v = [&](int c, int di, int dj) {
    return SharedColumn::of(
        here, quad_at(ring, dj * tiling.row_bytes + slots.of[2 + di] + c * tiling.input_bytes));
  };
  const auto g = [&](int field, int /*di*/, int dj) {
    return SharedColumn::of(here,
                            quad_at(rates, dj * tiling.row_bytes + field * tiling.cell_bytes));
  };

  Divergence<Quad> divergence{};

  __pipeline_wait_prior(1);
  __syncthreads();
  for (; here.i < own.i1 + 2; here.move(1)) {
    place.roles = afresh(place.roles);
    here.j = afresh(here.j);
    here.k = afresh(here.k);
    const Quads behind = here.moved(-2);
    const bool leaps = place.has(advances) && behind.i >= own.i0;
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
    cell.find_rates(here, place.has(owns_row) && owns_index(layout, own, 0, here.i), e, found);
    if (place.has(in_tile)) {
      STARQUAKE_UNROLL
      for (int n = 0; n < kSharedStresses; ++n)
        *quad_at(rates, n * tiling.cell_bytes) = found[n].raw;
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
    fetch(elastic::kStepReach, slots.turn());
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
  launch_tiles(march_tiles<kStorage, kMechanisms>, kStepThreads<kMechanisms>,
               elastic::in_flat_tile(update.layout.is_open[1]), update, velocity, columns, stream);
}

}  // namespace starquake::cuda
