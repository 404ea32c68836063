#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/equations/elastic/kernels/march.cuh"

namespace starquake {

cuda::RectKernel elastic::cuda_kernel(Kernel kernel) {
  return kernel.pick([&](auto storage, auto mechanisms) -> cuda::RectKernel {
    constexpr Storage kStorage = decltype(storage)::value;
    constexpr int kMechanisms = decltype(mechanisms)::value;
    if (kernel.work == Work::step) return cuda::step_kernel<kStorage, kMechanisms>;
    if (kernel.work == Work::stress) return cuda::stress_kernel<kStorage, kMechanisms>;
    return cuda::velocity_kernel<kStorage>;
  });
}

}  // namespace starquake
