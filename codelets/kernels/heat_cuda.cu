#include "codelets/kernels/heat.hpp"
#include "codelets/kernels/scalar_tiles.cuh"

#include "codelets/kernels/heat-inl.hpp"

namespace starquake {

cuda::RectKernel heat::cuda_kernel() { return cuda::scalar_kernel<cuda::HeatRule>; }

}  // namespace starquake
