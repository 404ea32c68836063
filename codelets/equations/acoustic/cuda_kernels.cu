#include "codelets/equations/acoustic/kernels.hpp"
#include "codelets/kernels/cuda/scalar_tiles.cuh"

#include "codelets/equations/acoustic/update-inl.hpp"

namespace starquake {

cuda::RectKernel acoustic::cuda_kernel(Kernel kernel) {
  return kernel.pick([](auto gridded, auto with_density) -> cuda::RectKernel {
    return cuda::scalar_kernel<
        cuda::PressureRule<decltype(gridded)::value, decltype(with_density)::value>>;
  });
}

}  // namespace starquake
