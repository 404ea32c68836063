#include "codelets/kernels/cuda/quad.cuh"
#include "tests/helpers/toy_kernels.hpp"

namespace starquake::toy {
namespace {

/// A thread block per column.
__global__ void advance_columns(int phase, Update update, Inputs inputs, Rect columns) {
  const int i = columns.i0 + static_cast<int>(blockIdx.x);
  const int j = columns.j0 + static_cast<int>(blockIdx.y);
  advance_point(phase, update, inputs, i, j, static_cast<int>(threadIdx.x));
}

template <int kPhase>
void advance(const Update& update, const Rect& columns, cuda::Stream stream) {
  if (columns.empty()) return;
  cuda::launch(advance_columns, dim3(columns.i1 - columns.i0, columns.j1 - columns.j0),
               update.layout.nz, stream, kPhase, update, Inputs(update, kPhase), columns);
  cuda::pack_faces(update, columns, stream);
}

}  // namespace

cuda::RectKernel cuda_kernel(int phase) {
  return phase == 0 ? advance<0> : phase == 1 ? advance<1> : advance<2>;
}

}  // namespace starquake::toy
