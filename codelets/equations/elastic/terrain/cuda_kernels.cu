// A step in two stages as a cuda::RectKernel. Each stage is a launch, and the cells pass between
// them through the block's scratch arrays. A thread block takes whole columns, whose kept rows lie
// in its shared memory.

#include "codelets/equations/elastic/kernels/columns.cuh"
#include "codelets/equations/elastic/terrain/kernels.hpp"

#include "codelets/equations/elastic/terrain/slide-inl.hpp"

#include "codelets/equations/elastic/terrain/curved-inl.hpp"
#include "codelets/equations/elastic/terrain/water-inl.hpp"

namespace starquake::cuda {

STARQUAKE_KERNEL float4* kept_rows() {
  extern __shared__ float4 shared[];
  return shared;
}

namespace {

/// Some columns, of which each thread block takes so many along y.
struct ColumnBatches {
  Rect columns;
  int threads;  // of a column
  int batch;
  int stride;  // of the kept rows, each of which has a quad before it

  ColumnBatches(const Rect& of, int levels)
      : columns(of),
        threads(std::min(levels / Quad::kCount, kColumnThreads)),
        batch(kColumnThreads / threads),
        stride(levels + Quad::kCount) {}

  [[nodiscard]] unsigned blocks() const {
    return static_cast<unsigned>(divide_up<std::int64_t>(columns.count(), batch));
  }
  [[nodiscard]] int shared_bytes() const {
    return (batch * elastic::kKeptRows * stride + Quad::kCount) * static_cast<int>(sizeof(float));
  }
};

/// A thread's share of a column, as slide-inl.hpp describes it. around(levels, body) calls
/// body(line_at). A thread without levels has the last column, and only meets the others.
template <int kKind, class Around>
struct SharedColumnPart {
  const Update& update;
  Around around;
  int i;
  int j;
  int first;
  int apart;
  float* rows;
  std::ptrdiff_t stride;

  STARQUAKE_KERNEL SharedColumnPart(const Update& of, const ColumnBatches& batches,
                                    const Around& lines)
      : update(of), around(lines), apart(Quad::kCount * batches.threads), stride(batches.stride) {
    const Rect& columns = batches.columns;
    const int width = columns.j1 - columns.j0;
    const int own = static_cast<int>(threadIdx.x) / batches.threads;
    const std::ptrdiff_t column = std::ptrdiff_t{blockIdx.x} * batches.batch + own;
    const int plane = columns.i0 + static_cast<int>(column / width);
    i = min(plane, columns.i1 - 1);
    j = columns.j0 + static_cast<int>(column % width);
    first = own < batches.batch && plane < columns.i1
                ? Quad::kCount * (static_cast<int>(threadIdx.x) % batches.threads)
                : update.layout.nz;
    rows = reinterpret_cast<float*>(kept_rows() + 1) + stride * own * elastic::kKeptRows;
  }

  template <class Body>
  STARQUAKE_KERNEL void each(const Body& body) const {
    for (int k = first; k < update.layout.nz; k += apart) {
      const Levels<Quad, kKind | near_ends> levels(update, i, j, k);
      around(levels, [&](const auto& line_at) { body(levels, stored(levels, line_at)); });
    }
  }
  STARQUAKE_KERNEL void meet() const { __syncthreads(); }
  [[nodiscard]] STARQUAKE_KERNEL float* row(int n) const { return rows + n * stride; }
};

STARQUAKE_KERNEL float* cells_at(const Update& update, int i, int j) {
  return update.layout.scratch.values.in(update.state) + update.layout.scratch.at(i, j, 0);
}

/// For the cells that the columns `own` read.
template <class Stages>
__global__ void __launch_bounds__(kColumnThreads, 3)
    find_cells(const __grid_constant__ Update update,
               const __grid_constant__ typename Stages::Input input, ColumnBatches batches,
               Rect own) {
  const Layout& layout = update.layout;
  const auto around = [&](const auto& levels, const auto& body) {
    with_lines<elastic::kDifferenceReach>(levels, input, body);
  };
  const SharedColumnPart<Stages::kKind, decltype(around)> column(update, batches, around);
  Stages::find_cells(column,
                     owns_index(layout, own, 0, column.i) && owns_index(layout, own, 1, column.j),
                     cells_at(update, column.i, column.j), layout.scratch.stride);
}

template <class Stages>
__global__ void __launch_bounds__(kColumnThreads, 4)
    advance_columns(const __grid_constant__ Update update,
                    const __grid_constant__ typename Stages::Input input, ColumnBatches batches) {
  const auto around = [&](const auto& levels, const auto& body) {
    body([&](int di, int dj) {
      return FieldColumn{cells_at(update, levels.i + di, levels.j + dj),
                         update.layout.scratch.stride};
    });
  };
  Stages::advance(SharedColumnPart<Stages::kKind, decltype(around)>(update, batches, around),
                  input);
}

template <class Stages>
void queue_stages(const Update& update, const Rect& columns, Stream stream) {
  if (columns.empty()) return;
  const typename Stages::Input input(update.inputs[0]);
  const ColumnBatches cells({columns.i0 - 1, columns.i1 + 2, columns.j0 - 1, columns.j1 + 2},
                            update.layout.nz);
  launch_sharing(find_cells<Stages>, cells.blocks(), kColumnThreads, cells.shared_bytes(), stream,
                 update, input, cells, columns);
  const ColumnBatches own(columns, update.layout.nz);
  launch_sharing(advance_columns<Stages>, own.blocks(), kColumnThreads, own.shared_bytes(), stream,
                 update, input, own);
  pack_faces(update, columns, stream);
}

template <elastic::Storage kStorage, int kMechanisms>
void curved_kernel(const Update& update, const Rect& columns, Stream stream) {
  queue_filter<kStorage>(update, elastic::Surroundings(update.inputs[0]), columns, stream);
  queue_stages<CurvedSolid<kStorage, kMechanisms, Quad>>(update, columns, stream);
}

}  // namespace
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
