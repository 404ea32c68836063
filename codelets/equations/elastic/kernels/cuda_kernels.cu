#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/equations/elastic/kernels/step.cuh"

#include "codelets/equations/elastic/kernels/update-inl.hpp"
#include "codelets/equations/elastic/kernels/viscoelastic-inl.hpp"

namespace starquake {

cuda::RectKernel elastic::cuda_kernel(Kernel kernel) {
  return for_storage(kernel.storage, [&](auto storage) -> cuda::RectKernel {
    constexpr Storage kStorage = decltype(storage)::value;
    switch (kernel.rule) {
      case Rule::velocity: return cuda::rect_kernel<cuda::VelocityRule<kStorage>>;
      case Rule::stress: return cuda::rect_kernel<cuda::StressRule<kStorage>>;
      case Rule::viscoelastic: return cuda::rect_kernel<cuda::ViscoelasticRule<kStorage>>;
    }
    return nullptr;
  });
}

cuda::StepKernel elastic::cuda_step_kernel(Kernel kernel) {
  // The memory variables of attenuation leave little to gain, and a sharp medium crowds the cache.
  if (kernel.rule != Rule::stress || kernel.storage == Storage::sharp) return nullptr;
  using cuda::StressRule;
  using cuda::VelocityRule;
  if (kernel.storage == Storage::layered)
    return cuda::step_kernel<VelocityRule<Storage::layered>, StressRule<Storage::layered>>;
  return cuda::step_kernel<VelocityRule<Storage::gridded>, StressRule<Storage::gridded>>;
}

}  // namespace starquake
