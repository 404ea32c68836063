#include "codelets/kernels/elastic.hpp"
#include "codelets/kernels/step.cuh"

#include "codelets/kernels/elastic-inl.hpp"
#include "codelets/kernels/viscoelastic-inl.hpp"

namespace starquake {

cuda::RectKernel elastic::cuda_kernel(Kernel kernel) {
  using cuda::rect_kernel;
  switch (kernel) {
    case Kernel::layered_velocity: return rect_kernel<cuda::VelocityRule<false>>;
    case Kernel::layered_stress: return rect_kernel<cuda::StressRule<false>>;
    case Kernel::gridded_velocity: return rect_kernel<cuda::VelocityRule<true>>;
    case Kernel::gridded_stress: return rect_kernel<cuda::StressRule<true>>;
    case Kernel::layered_viscoelastic: return rect_kernel<cuda::ViscoelasticRule<false>>;
    case Kernel::gridded_viscoelastic: return rect_kernel<cuda::ViscoelasticRule<true>>;
  }
  return nullptr;
}

cuda::StepKernel elastic::cuda_step_kernel(Kernel kernel) {
  using cuda::step_kernel;
  using cuda::VelocityRule;
  switch (kernel) {
    case Kernel::layered_stress: return step_kernel<VelocityRule<false>, cuda::StressRule<false>>;
    case Kernel::gridded_stress: return step_kernel<VelocityRule<true>, cuda::StressRule<true>>;
    default: return nullptr;  // the memory variables of attenuation leave little to gain
  }
}

}  // namespace starquake
