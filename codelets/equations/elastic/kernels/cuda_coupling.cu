#include <array>

#include "codelets/equations/elastic/kernels/coupling.hpp"
#include "codelets/kernels/cuda/quad.cuh"
#include "support/text/sizes.hpp"

namespace starquake::elastic {
namespace {

constexpr int kThreads = 128;

template <Passing kPassing>
__global__ void take_columns(const __grid_constant__ Update update, Shape shape, Rect columns) {
  const int width = columns.j1 - columns.j0;
  const std::ptrdiff_t thread = std::ptrdiff_t{blockIdx.x} * kThreads + threadIdx.x;
  const int i = columns.i0 + static_cast<int>(thread / width);
  if (i < columns.i1)
    take_ends<kPassing>(update, shape, i, columns.j0 + static_cast<int>(thread % width));
}

/// What a push reads lies far apart, and its divisions would have it wait for one after another.
STARQUAKE_KERNEL void announce_end(const Update& update, int end, int i, int j) {
  const Layout& layout = update.layout;
  const int k = level_from(end, layout.nz, vx, 0);
  for (int c = 0; c < 3 && !layout.is_water; ++c) {
    cuda::Quad::announce(update.state + update.written + layout.column(i, j) + c * layout.stride +
                         k);
    if (c == 0 || layout.medium.inertia == Inertia::inverse)
      cuda::Quad::announce(update.medium + layout.medium.at(i, j, c) + k);
  }
}

/// A thread block takes some columns of one plane, and shares their sums along x.
template <Passing kPassing>
__global__ void give_columns(const __grid_constant__ Update update,
                             const __grid_constant__ Ends other, Shape shape, int end,
                             Rect columns) {
  __shared__ EndValues rows[3 * kThreads + Coupling::kMostTaps];
  const int per_plane = (columns.j1 - columns.j0 + kThreads - 1) / kThreads;
  const int i = columns.i0 + static_cast<int>(blockIdx.x) / per_plane;
  const int j0 = columns.j0 + static_cast<int>(blockIdx.x) % per_plane * kThreads;
  const int j = j0 + static_cast<int>(threadIdx.x);
  if (kPassing == Passing::push && j < columns.j1) announce_end(update, end, i, j);
  const Crossover across(update, other, shape, end);
  const int first = across.first(j0);
  const int count = across.end(min(j0 + kThreads, columns.j1) - 1) - first;
  for (int n = static_cast<int>(threadIdx.x); n < count; n += kThreads)
    rows[n] = across.along_x(i, first + n);
  __syncthreads();
  if (j < columns.j1)
    give_end<kPassing>(update, across.sum(1, j, [&](int y) { return rows[y - first]; }), end, i, j);
}

template <Passing kPassing>
void take_kernel(const Update& update, const Rect& columns, cuda::Stream stream) {
  if (columns.empty()) return;
  cuda::launch(take_columns<kPassing>,
               static_cast<unsigned>(divide_up<std::int64_t>(columns.count(), kThreads)), kThreads,
               stream, update, update.inputs[0].shape, columns);
  cuda::pack_faces(update, columns, stream);
}

template <Passing kPassing>
void give_kernel(const Update& update, const Rect& columns, cuda::Stream stream) {
  if (columns.empty()) return;
  for (int end = 0; end < 2; ++end) {
    if (!update.layout.is_open[end]) continue;
    const WholeInput& input = input_beyond(update, end);
    cuda::launch(give_columns<kPassing>,
                 (columns.i1 - columns.i0) * divide_up(columns.j1 - columns.j0, kThreads), kThreads,
                 stream, update, Ends(input), input.shape, end, columns);
  }
  cuda::pack_faces(update, columns, stream);
}

}  // namespace

cuda::RectKernel cuda_coupling(Passing passing) {
  return std::array{take_kernel<Passing::tractions>, give_kernel<Passing::push>,
                    take_kernel<Passing::velocities>,
                    give_kernel<Passing::ghosts>}[static_cast<int>(passing)];
}

}  // namespace starquake::elastic
