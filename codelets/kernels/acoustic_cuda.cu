#include "codelets/kernels/acoustic.hpp"
#include "codelets/kernels/scalar_tiles.cuh"

#include "codelets/kernels/acoustic-inl.hpp"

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
