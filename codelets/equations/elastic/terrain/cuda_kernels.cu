// A step in two stages as a cuda::RectKernel. The cells pass through a ring of planes in shared
// memory, and the columns that advance trail them by three planes. The first halves of both stages
// thus share a barrier, and so do the second halves.

#include "codelets/equations/elastic/kernels/tiles.cuh"
#include "codelets/equations/elastic/terrain/kernels.hpp"

#include "codelets/equations/elastic/terrain/slide-inl.hpp"

#include "codelets/equations/elastic/terrain/curved-inl.hpp"
#include "codelets/equations/elastic/terrain/water-inl.hpp"

namespace starquake::cuda {

using elastic::StageCounts;

/// A solid's fill the shared memory, and the water's the registers.
template <class Stages>
inline constexpr int kStageThreads = (Stages::kKind & in_water) != 0 ? 384 : 256;

/// What a thread passes from the first half of a stage to the second, in its registers.
template <class Loaded, int kCount>
struct Carried {
  // Without first values, these would hold their registers all through the loop.
  Loaded loaded{};
  Quad held[kCount]{};
};

/// A thread's quad of a column, as slide-inl.hpp describes it.
template <int kNear, class Fields, class ShapeAt, class Own>
struct ColumnQuad {
  const Update& update;
  const Levels<Quad, kNear>& levels;
  const Fields& fields;
  const ShapeAt& shape;
  const Quad (&shares)[2];
  Own& own;
  float4* means;
  float4* values;
  int apart;  // the bytes from one of those to the next

  using Here = Levels<Quad, kNear>;
  static constexpr bool kLoadsAhead = true;

  template <class Body>
  STARQUAKE_KERNEL void each(const Body& body) const {
    body(levels, fields);
  }
  STARQUAKE_KERNEL void hold(int n, const Here& /*levels*/, Quad value) const {
    own.held[n] = value;
  }
  [[nodiscard]] STARQUAKE_KERNEL Quad held(int n, const Here& /*levels*/) const {
    return own.held[n];
  }
  STARQUAKE_KERNEL void keep(int n, const Here& /*levels*/, Quad mean) const {
    *quad_at(means, n * apart) = mean.raw;
  }
  [[nodiscard]] STARQUAKE_KERNEL SharedColumn kept(int n, const Here& /*levels*/) const {
    return SharedColumn::of(levels, quad_at(means, n * apart));
  }
  STARQUAKE_KERNEL void put(int n, const Here& /*levels*/, Quad value) const {
    *quad_at(values, n * apart) = value.raw;
  }
  template <class Loaded>
  [[nodiscard]] STARQUAKE_KERNEL const Loaded& loaded(const Here& /*levels*/) const {
    return own.loaded;
  }
  [[nodiscard]] STARQUAKE_KERNEL float stretch(int axis, bool half) const {
    return levels.stretch(axis, half, 0);
  }
  [[nodiscard]] STARQUAKE_KERNEL Quad share(const Here& /*levels*/, bool half) const {
    return shares[half ? 1 : 0];
  }
};

/// Among the tile's, row by row. The first threads have the columns' ends, so that the other warps
/// skip the matrices there. They take eight quads in a row, which lie in different banks.
STARQUAKE_KERNEL int quad_of_thread(const Tiling& tiling) {
  constexpr int kAtEnds = 8;
  const int thread = static_cast<int>(threadIdx.x);
  const int all = tiling.rows * tiling.quads;
  const int between = tiling.quads - kAtEnds;
  if (thread >= all || between <= 0) return thread;
  const int later = thread - kAtEnds * tiling.rows;
  if (later >= 0) return later / between * tiling.quads + kAtEnds / 2 + later % between;
  return (thread / kAtEnds * tiling.quads + tiling.quads - kAtEnds / 2 + thread % kAtEnds) % all;
}

/// Starts to bring the shapes of a plane of the tile's rows.
STARQUAKE_KERNEL void fetch_shapes(const Update& update, const Rect& own, int i, float4* to) {
  constexpr unsigned kQuads = sizeof(ColumnShape) / sizeof(float4);
  if (i >= own.i1 + ColumnShape::kMargin) return;
  const auto* from = reinterpret_cast<const float4*>(&update.shape_of(i, own.j0 - 1));
  const unsigned count = kQuads * (own.j1 - own.j0 + elastic::kStepReach);
#pragma unroll 1
  for (unsigned n = threadIdx.x; n < count; n += blockDim.x) {
    __pipeline_memcpy_async(
        quad_at(to + n % kQuads, static_cast<int>(n / kQuads) * StageCounts::kShapeBytes), from + n,
        sizeof(float4));
  }
}

template <class Stages>
__global__ void __launch_bounds__(kStageThreads<Stages>, 1)
    march_stages(const __grid_constant__ Update update,
                 const __grid_constant__ typename Stages::Input input, Rect columns,
                 Tiling tiling) {
  constexpr StageCounts kCounts = Stages::kCounts;
  constexpr int kPlanes = StageCounts::kPlanes;
  constexpr int kNear = Stages::kKind | near_ends;
  extern __shared__ float4 shared[];
  const int number = quad_of_thread(tiling);
  TilePlace place(update.layout, columns, tiling, number);
  const Rect& own = place.own;
  Levels<Quad, kNear> here(update, own.i0 - 1, place.j, place.k);
  const Quad shares[2] = {tilt_share(here, false), tilt_share(here, true)};

  float4* shapes = share_tables<elastic::share_row(false, 0)>(
      tiling, own, place.k0, reinterpret_cast<float*>(shared), here);
  const int shape_bytes = tiling.rows * StageCounts::kShapeBytes;
  float4* own_shape = quad_at(shapes, (place.j - own.j0 + 1) * StageCounts::kShapeBytes);
  float4* first = quad_at(shapes + number, (kPlanes + 1) * shape_bytes);
  float4* ring = quad_at(first, 2 * tiling.row_bytes);
  float4* cells = quad_at(first, kPlanes * kCounts.inputs * tiling.input_bytes);
  float4* means = quad_at(cells, kPlanes * kCounts.values * tiling.cell_bytes);
  Slots<kPlanes + 1> shape_slots(shape_bytes);                      // up to the cells' plane
  Slots<kPlanes> input_slots(kCounts.inputs * tiling.input_bytes);  // from 2 before it on
  Slots<kPlanes> cell_slots(kCounts.values * tiling.cell_bytes);    // up to 1 before it

  const auto fetch = [&](int di, int slot) {
    place.fetch<kCounts.first_input, kCounts.inputs>(here, input, di, tiling, quad_at(ring, slot));
  };
  const auto input_at = [&](int field, int di, int dj) {
    return SharedColumn::of(here,
                            quad_at(ring, dj * tiling.row_bytes + input_slots.of[2 + di] +
                                              (field - kCounts.first_input) * tiling.input_bytes));
  };
  const auto cell_at = [&](int field, int di, int dj) {
    return SharedColumn::of(here, quad_at(cells, dj * tiling.row_bytes + cell_slots.of[1 + di] +
                                                     field * tiling.cell_bytes));
  };
  const auto shape_in = [&](int slot, int dj) -> const ColumnShape& {
    return *reinterpret_cast<const ColumnShape*>(
        quad_at(own_shape, dj * StageCounts::kShapeBytes + shape_slots.of[slot]));
  };
  const auto shape_here = [&](int /*di*/, int dj) -> const ColumnShape& {
    return shape_in(kPlanes, dj);
  };
  const auto shape_behind = [&](int di, int dj) -> const ColumnShape& {
    return shape_in(1 + di, dj);
  };

#pragma unroll 1
  for (int n = 0; n < kPlanes; ++n) fetch(n - 2, n * kCounts.inputs * tiling.input_bytes);
  fetch_shapes(update, own, here.i, quad_at(shapes, shape_slots.of[kPlanes]));

  for (; here.i < own.i1 + elastic::kStepReach; here.move(1)) {
    place.roles = afresh(place.roles);
    here.j = afresh(here.j);
    here.k = afresh(here.k);
    const Levels<Quad, kNear> behind = here.moved(-elastic::kStepReach);
    Carried<typename Stages::ForCells, kCounts.cell_means> of_cells;
    Carried<typename Stages::ForAdvance, kCounts.force_means> of_advance;
    const ColumnQuad<kNear, decltype(input_at), decltype(shape_here), decltype(of_cells)> ahead{
        update,           here,     input_at, shape_here,
        shares,           of_cells, means,    quad_at(cells, cell_slots.of[0]),
        tiling.cell_bytes};
    const ColumnQuad<kNear, decltype(cell_at), decltype(shape_behind), decltype(of_advance)>
        trailing{update,
                 behind,
                 cell_at,
                 shape_behind,
                 shares,
                 of_advance,
                 quad_at(means, kCounts.cell_means * tiling.cell_bytes),
                 nullptr,
                 tiling.cell_bytes};
    const bool has_cell = place.has(in_tile) && here.i < own.i1 + 2;
    const bool leaps = place.has(advances) && behind.i >= own.i0;

    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    // A thread that waits for one load waits for all, so they all go out now.
    if (has_cell) of_cells.loaded.load(here);
    if (leaps) of_advance.loaded.load(behind);
    if (has_cell) Stages::begin_cells(ahead);
    if (place.has(in_tile) && place.row > 0 && place.row + 2 < tiling.rows && behind.i >= own.i0)
      Stages::begin_advance(trailing);

    __syncthreads();
    fetch(2, input_slots.of[0]);
    fetch_shapes(update, own, here.i + 1, quad_at(shapes, shape_slots.of[0]));
    // The oldest cells are replaced. Only their own thread may still read them, and does so first.
    if (leaps) Stages::end_advance(trailing, input);
    if (has_cell)
      Stages::end_cells(ahead, place.has(owns_row) && owns_index(update.layout, own, 0, here.i));
    shape_slots.turn();
    input_slots.turn();
    cell_slots.turn();
  }
}

template <class Stages>
void queue_stages(const Update& update, const Rect& columns, Stream stream) {
  if (columns.empty()) return;
  launch_tiles(march_stages<Stages>, kStageThreads<Stages>, Stages::kCounts.in_tile(), update,
               typename Stages::Input(update.inputs[0]), columns, stream);
}

template <elastic::Storage kStorage, int kMechanisms>
void curved_kernel(const Update& update, const Rect& columns, Stream stream) {
  queue_filter<kStorage>(update, elastic::Surroundings(update.inputs[0]), columns, stream);
  queue_stages<CurvedSolid<kStorage, kMechanisms, Quad>>(update, columns, stream);
}

}  // namespace starquake::cuda

namespace starquake {

cuda::RectKernel elastic::cuda_curved_kernel(Kernel kernel) {
  return kernel.pick([](auto storage, auto mechanisms) -> cuda::RectKernel {
    return cuda::curved_kernel<decltype(storage)::value, decltype(mechanisms)::value>;
  });
}

cuda::RectKernel elastic::cuda_water_kernel() {
  return cuda::queue_stages<cuda::Water<cuda::Quad>>;
}

}  // namespace starquake
