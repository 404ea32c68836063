#pragma once

#include "codelets/kernels/cpu/cpu.hpp"
#include "codelets/kernels/cuda/cuda.hpp"

namespace starquake::heat {

inline constexpr int kReach = 1;
/// The diffusivity times dt / h^2. The limit is 1/6.
inline constexpr float kDiffusion = 0.125F;

/// For the best instruction set that this processor has.
cpu::RectKernel cpu_kernel();

/// Only in a build with CUDA.
cuda::RectKernel cuda_kernel();

}  // namespace starquake::heat
