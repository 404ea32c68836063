#include "codelets/equations/elastic/adjoint/kernels.hpp"
#include "codelets/equations/elastic/kernels/columns.cuh"

#include "codelets/equations/elastic/adjoint/correlate-inl.hpp"

namespace starquake::cuda {
namespace {

__global__ void __launch_bounds__(kColumnThreads, 3)
    correlate_quads(const __grid_constant__ Update update,
                    const __grid_constant__ Correlation arrays, QuadBox box) {
  const Quads levels = box.find(update, static_cast<int>(blockIdx.x));
  if (levels.j == box.columns.j1) return;
  for (int n = elastic::first_modulus_sum; n < arrays.sums.arrays; ++n)
    Quad::announce(arrays.in_sums(levels.i, levels.j, n) + levels.k);
  correlate_levels(levels, arrays);
}

void correlate_solid(const Update& update, const Correlation& arrays, Stream stream) {
  const QuadBox box(update.layout.all(), divide_up(update.layout.nz, Quad::kCount));
  launch(correlate_quads, box.blocks, kColumnThreads, stream, update, arrays, box);
}

}  // namespace
}  // namespace starquake::cuda

namespace starquake {

cuda::CorrelationKernel elastic::cuda_correlation() { return cuda::correlate_solid; }

}  // namespace starquake
