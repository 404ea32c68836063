#pragma once

// The loops over frames.hpp that serve any equation. Those of a GPU are queued on the stream, and
// are defined only in a build with CUDA.

#include "codelets/kernels/cuda/cuda.hpp"
#include "codelets/kernels/frames.hpp"

namespace starquake {

namespace cpu {

/// Adds a frame's products with the adjoint field to the sums.
using CorrelationKernel = void (*)(const Update& update, const Correlation& arrays);

void copy_fields(const Update& update, const FieldCopy& copy);
void filter_work(const Update& update, const Correlation& arrays, const FrameFilter& filter);
void weigh_targets(const Update& update, const TargetWeighing& weighing);

}  // namespace cpu

namespace cuda {

using CorrelationKernel = void (*)(const Update& update, const Correlation& arrays, Stream stream);

void copy_fields(const Update& update, const FieldCopy& copy, Stream stream);
void filter_work(const Update& update, const Correlation& arrays, const FrameFilter& filter,
                 Stream stream);
void weigh_targets(const Update& update, const TargetWeighing& weighing, Stream stream);

}  // namespace cuda

}  // namespace starquake
