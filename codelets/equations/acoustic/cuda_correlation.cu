#include "codelets/equations/acoustic/correlate.hpp"
#include "codelets/kernels/cuda/planes.cuh"

namespace starquake::acoustic {
namespace {

template <bool kDensity>
__global__ void correlate_nodes(const __grid_constant__ Update update,
                                const __grid_constant__ Correlation arrays,
                                cuda::PlaneThreads threads) {
  threads.with_place([&](int i, int j, int quad) {
    CorrelatedColumn<kDensity>(update, arrays, i, j)
        .template add<cuda::Quad::kCount>(cuda::Quad::kCount * quad, [&](int k) {
          return Stretch(update.layout.axes[2], update.constants, k, arrays.span.apart);
        });
  });
}

template <bool kDensity>
void correlate_fluid(const Update& update, const Correlation& arrays, cuda::Stream stream) {
  const cuda::PlaneThreads threads(update.layout.all(),
                                   divide_up(update.layout.nz, cuda::Quad::kCount));
  cuda::launch(correlate_nodes<kDensity>, threads.blocks(), cuda::PlaneThreads::kThreads, stream,
               update, arrays, threads);
}

}  // namespace

cuda::CorrelationKernel cuda_correlation(bool with_density) {
  return with_density ? correlate_fluid<true> : correlate_fluid<false>;
}

}  // namespace starquake::acoustic
