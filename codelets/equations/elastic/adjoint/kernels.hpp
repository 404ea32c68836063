#pragma once

#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/kernels/frame_kernels.hpp"

namespace starquake::elastic {

/// The products of the forward velocity with the adjoint's second difference in time, then those of
/// their strains that go with each Modulus, and with Q the same for the filtered adjoint.
enum SumArray : std::uint8_t {
  first_inertia_sum = FrameArrays::kIllumination + 1,
  first_modulus_sum = first_inertia_sum + 3,
  first_loss_sum = first_modulus_sum + int{moduli},
  lossy_sums = first_loss_sum + int{moduli},
};

/// For the best instruction set that this processor has.
cpu::CorrelationKernel cpu_correlation();
/// Only in a build with CUDA.
cuda::CorrelationKernel cuda_correlation();

}  // namespace starquake::elastic
