#include "codelets/kernels/cuda/planes.cuh"
#include "codelets/kernels/frame_kernels.hpp"

namespace starquake::cuda {
namespace {

__global__ void copy_quads(const __grid_constant__ Update update,
                           const __grid_constant__ FieldCopy copy, PlaneThreads threads) {
  threads.with_place([&](int i, int j, int quad) {
    const FieldColumn line = copy.source(update, i, j);
    const int k = Quad::kCount * quad;
    for (int c = 0; c < update.layout.fields.components(); ++c) {
      (Quad::splat(copy.factor) * Quad::load(line.first + c * line.stride + k))
          .store(copy.to + copy.shape.at(i, j, c) + k);
    }
  });
}

__global__ void filter_values(Correlation arrays, FrameFilter filter, PlaneThreads threads) {
  threads.with_place([&](int i, int j, int k) {
    for (int c = 0; c < arrays.components; ++c) {
      filter_value(filter, arrays.components * arrays.work.stride,
                   arrays.in_work(i, j, FrameArrays::at_step, c) + k);
    }
  });
}

__global__ void weigh_each_target(const __grid_constant__ Update update, TargetWeighing weighing) {
  const SourceLayout& sources = update.layout.sources;
  const auto n = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (n < sources.target_count) weighing.weigh(update, sources.targets.in(update.constants)[n]);
}

}  // namespace

void copy_fields(const Update& update, const FieldCopy& copy, Stream stream) {
  const PlaneThreads threads(copy.columns, update.layout.pitch / Quad::kCount);
  launch(copy_quads, threads.blocks(), PlaneThreads::kThreads, stream, update, copy, threads);
}

void filter_work(const Update& update, const Correlation& arrays, const FrameFilter& filter,
                 Stream stream) {
  const PlaneThreads threads(with_margin(update.layout, arrays.work), update.layout.pitch);
  launch(filter_values, threads.blocks(), PlaneThreads::kThreads, stream, arrays, filter, threads);
}

void weigh_targets(const Update& update, const TargetWeighing& weighing, Stream stream) {
  const int count = update.layout.sources.target_count;
  if (count == 0) return;
  launch(weigh_each_target, divide_up(count, PlaneThreads::kThreads), PlaneThreads::kThreads,
         stream, update, weighing);
}

}  // namespace starquake::cuda
