#include "codelets/equations/acoustic/kernels.hpp"
#include "codelets/kernels/cuda/scalar_tiles.cuh"

#include "codelets/equations/acoustic/update-inl.hpp"

namespace starquake {

cuda::RectKernel acoustic::cuda_kernel(Kernel kernel) {
  using cuda::PressureRule;
  using cuda::scalar_kernel;
  if (kernel.gridded)
    return kernel.with_density ? scalar_kernel<PressureRule<true, true>>
                               : scalar_kernel<PressureRule<true, false>>;
  return kernel.with_density ? scalar_kernel<PressureRule<false, true>>
                             : scalar_kernel<PressureRule<false, false>>;
}

}  // namespace starquake
