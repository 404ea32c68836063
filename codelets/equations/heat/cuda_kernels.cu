#include "codelets/equations/heat/kernels.hpp"
#include "codelets/kernels/cuda/scalar_tiles.cuh"

#include "codelets/equations/heat/update-inl.hpp"

namespace starquake {

cuda::RectKernel heat::cuda_kernel() { return cuda::scalar_kernel<cuda::HeatRule>; }

}  // namespace starquake
