#include <algorithm>

#include "codelets/kernels/cuda/cuda.hpp"
#include "codelets/kernels/cuda/quad.cuh"
#include "codelets/kernels/ground_motion.hpp"
#include "codelets/kernels/pointwise.hpp"
#include "codelets/kernels/resampling.hpp"
#include "support/text/sizes.hpp"

namespace starquake::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kWarp = 32;
constexpr int kProbeColumns = Probe::kWidth * Probe::kWidth;
constexpr int kProbesPerBlock = 4;

STARQUAKE_KERNEL std::ptrdiff_t thread_index() {
  return std::ptrdiff_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

unsigned blocks_for(std::ptrdiff_t threads) {
  return static_cast<unsigned>(divide_up<std::ptrdiff_t>(threads, kThreads));
}

__global__ void nothing() {}

__global__ void inject_targets(const __grid_constant__ Update update, Rect columns) {
  const Layout& layout = update.layout;
  if (thread_index() >= layout.sources.target_count) return;
  const SourceTarget& target = layout.sources.targets.in(update.constants)[thread_index()];
  if (columns.holds(target.i, target.j)) inject(update, target);
}

/// A thread block per plane and array.
__global__ void gather_medium(MediumCopy copy, const float* whole, float* block) {
  const int i = static_cast<int>(blockIdx.x);
  const int array = static_cast<int>(blockIdx.y);
  for (std::ptrdiff_t n = threadIdx.x; n < std::ptrdiff_t{copy.columns} * copy.pitch;
       n += kThreads) {
    const auto j = static_cast<int>(n / copy.pitch);
    block[copy.to(i, j, array) + n % copy.pitch] = whole[copy.from(i, j, array) + n % copy.pitch];
  }
}

/// One row of thread blocks per side.
__global__ void pack_sides(const __grid_constant__ Update update, Rect columns) {
  const Layout& layout = update.layout;
  const int side = static_cast<int>(blockIdx.y);
  const Rect face = layout.face(side).within(columns);
  if (face.empty() || update.faces[side] == nullptr) return;
  const int quads = layout.pitch / Quad::kCount;
  const int column = static_cast<int>(thread_index() / quads);
  const int i = face.i0 + column / (face.j1 - face.j0);
  const int j = face.j0 + column % (face.j1 - face.j0);
  const int k = static_cast<int>(thread_index() % quads) * Quad::kCount;
  if (i >= face.i1) return;
  for (int field = 0; field < layout.fields.components(); ++field) {
    Quad::load(update.face_source(field, i, j) + k)
        .store(update.face_slot(side, i, j) + field * layout.face_stride(side) + k);
  }
}

/// A thread per column, and then one to add them up in the CPU's order.
__global__ void sum_probes(const __grid_constant__ Update update, Rect wanted, float* readings) {
  __shared__ float shares[kProbesPerBlock][kProbeColumns];
  const int n = static_cast<int>(blockIdx.x * kProbesPerBlock + threadIdx.y);
  const int column = static_cast<int>(threadIdx.x);
  int columns = 0;
  if (n < update.layout.probe_count) {
    const Probe& probe = update.layout.probes.in(update.constants)[n];
    if (wanted.holds(probe.i, probe.j)) columns = probe.count[0] * probe.count[1];
    if (column < columns) {
      shares[threadIdx.y][column] =
          probe_column(update, probe, column / probe.count[1], column % probe.count[1]);
    }
  }
  __syncthreads();
  if (column != 0 || columns == 0) return;
  float sum = 0;
  for (int c = 0; c < columns; ++c) sum += shares[threadIdx.y][c];
  readings[n] = sum;
}

__global__ void follow_columns(const __grid_constant__ Update update, Rect columns) {
  const int width = columns.j1 - columns.j0;
  const int i = columns.i0 + static_cast<int>(thread_index() / width);
  if (i < columns.i1)
    starquake::follow_motion(update, i, columns.j0 + static_cast<int>(thread_index() % width));
}

/// Calls body(i, j, level) for this thread's node of a view, if it has one.
template <class Body>
STARQUAKE_KERNEL void with_node(const Rect& columns, const ViewPart& view, const Body& body) {
  const int width = columns.j1 - columns.j0;
  const std::ptrdiff_t column = thread_index() / view.levels;
  const int i = columns.i0 + static_cast<int>(column / width);
  if (i >= columns.i1) return;
  body(i, columns.j0 + static_cast<int>(column % width),
       static_cast<int>(thread_index() % view.levels));
}

__global__ void expose_nodes(const __grid_constant__ Update update, Rect columns, ViewPart view,
                             float* frame) {
  with_node(columns, view,
            [&](int i, int j, int level) { expose_node(update, view, i, j, level, frame); });
}

__global__ void resample_nodes(const __grid_constant__ Update update,
                               const __grid_constant__ ResampledInput velocity, Rect columns,
                               ViewPart view, float* frame) {
  with_node(columns, view, [&](int i, int j, int level) {
    resample_node(update, velocity, view, i, j, level, frame);
  });
}

/// A warp takes a column at a time.
__global__ void measure_columns(const __grid_constant__ Update update, double share,
                                Measures* measures) {
  const Layout& layout = update.layout;
  unsigned largest = 0;
  double energy = 0;
  for (auto column = thread_index() / kWarp; column < std::ptrdiff_t{layout.nx} * layout.ny;
       column += std::ptrdiff_t{gridDim.x} * (kThreads / kWarp)) {
    const auto i = static_cast<int>(column / layout.ny);
    const auto j = static_cast<int>(column % layout.ny);
    for (int k = Quad::kCount * static_cast<int>(threadIdx.x % kWarp); k < layout.nz;
         k += Quad::kCount * kWarp) {
      Quad inertia = Quad::splat(1);
      if (layout.medium.inertia != Inertia::unrelated)
        inertia = Quad::load(update.medium + layout.medium.at(i, j, first_measured(update)) + k);
      if (layout.medium.inertia == Inertia::inverse) inertia = reciprocal(inertia);
      const float inertias[] = {inertia.raw.x, inertia.raw.y, inertia.raw.z, inertia.raw.w};
      for (int field = first_measured(update); field < end_measured(update); ++field) {
        const float4 quad = Quad::load(measured_column(update, field, i, j) + k).raw;
        const float values[] = {quad.x, quad.y, quad.z, quad.w};
        const float area = cell_length(update, field, 0, i) * cell_length(update, field, 1, j);
        STARQUAKE_UNROLL
        for (int n = 0; n < Quad::kCount; ++n) {
          if (k + n >= layout.nz) continue;
          largest = umax(largest, __float_as_uint(values[n]) & kMagnitudeBits);
          const double weight = area * cell_length(update, field, 2, k + n) * inertias[n];
          energy += weight * values[n] * values[n];
        }
      }
    }
  }
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    largest = umax(largest, __shfl_xor_sync(~0U, largest, distance));
    energy += __shfl_xor_sync(~0U, energy, distance);
  }
  if (threadIdx.x % kWarp != 0) return;
  atomicMax(reinterpret_cast<unsigned*>(&measures->peak), largest);
  atomicAdd(&measures->energy, share * energy);
}

}  // namespace

void do_nothing(Stream stream) { cudaLaunchKernel(nothing, 1, 1, nullptr, 0, stream); }

void inject_sources(const Update& update, const Rect& columns, Stream stream) {
  if (columns.empty() || !update.layout.sources.act_in(update.step)) return;
  launch(inject_targets, blocks_for(update.layout.sources.target_count), kThreads, stream, update,
         columns);
}

void pack_faces(const Update& update, const Rect& columns, Stream stream) {
  std::int64_t most = 0;
  for (int side = 0; side < kSides; ++side) {
    if (update.faces[side] != nullptr)
      most = std::max(most, update.layout.face(side).within(columns).count());
  }
  if (most == 0) return;
  launch(pack_sides, dim3(blocks_for(most * update.layout.pitch / Quad::kCount), kSides), kThreads,
         stream, update, columns);
}

void read_probes(const Update& update, const Rect& columns, float* readings, Stream stream) {
  if (columns.empty() || update.layout.probe_count == 0) return;
  launch(sum_probes, divide_up(update.layout.probe_count, kProbesPerBlock),
         dim3(kProbeColumns, kProbesPerBlock), stream, update, columns, readings);
}

void follow_motion(const Update& update, const Rect& columns, Stream stream) {
  const Rect part = columns.within(update.layout.followed(update.step));
  if (!part.empty())
    launch(follow_columns, blocks_for(part.count()), kThreads, stream, update, part);
}

void expose(const Update& update, const Rect& columns, const ViewPart& view, float* frame,
            Stream stream) {
  const Rect part = columns.refined(std::max(1, view.ratio)).within(view.columns);
  if (part.empty()) return;
  const unsigned blocks = blocks_for(part.count() * view.levels);
  if (view.ratio == 0)
    return launch(expose_nodes, blocks, kThreads, stream, update, part, view, frame);
  launch(resample_nodes, blocks, kThreads, stream, update, ResampledInput(update.inputs[0]), part,
         view, frame);
}

void copy_medium(const MediumCopy& copy, const float* whole, float* block, Stream stream) {
  launch(gather_medium, dim3(copy.planes, copy.arrays), kThreads, stream, copy, whole, block);
}

void clear(float* values, std::size_t count, Stream stream) {
  cudaMemsetAsync(values, 0, count * sizeof(float), stream);
}

void copy(const float* from, std::size_t count, float* to, Stream stream) {
  cudaMemcpyAsync(to, from, count * sizeof(float), cudaMemcpyDeviceToDevice, stream);
}

void measure(const Update& update, double weight, Measures* measures, Stream stream) {
  launch(measure_columns, std::min(blocks_for(update.layout.all().count() * kWarp), 1024U),
         kThreads, stream, update, weight, measures);
}

}  // namespace starquake::cuda
