#include "runtime/bandwidth.hpp"

#include <algorithm>
#include <barrier>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "runtime/host_memory.hpp"
#include "support/error.hpp"

#if STARQUAKE_CUDA
#include <cuda_runtime_api.h>
#endif

namespace starquake {
namespace {

constexpr int kPasses = 8;

template <class Pass>
double best_seconds(const Pass& pass) {
  double best = HUGE_VAL;
  for (int n = 0; n < kPasses; ++n) {
    const auto start = std::chrono::steady_clock::now();
    pass();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    best = std::min(best, elapsed.count());
  }
  return best;
}

constexpr std::size_t kStreams = 4;
constexpr std::size_t kLineFloats = 16;

/// Changing one value takes its whole cache line from memory and back. Several streams hide the
/// memory's latency.
void touch_lines(float* values, std::size_t length) {
  for (std::size_t line = 0; line < length; line += kLineFloats) {
    for (std::size_t stream = 0; stream < kStreams; ++stream) values[stream * length + line] += 1;
  }
}

/// Some processors prefetch one dense stream better.
void change_all(float* values, std::size_t length) {
  for (std::size_t n = 0; n < kStreams * length; ++n) values[n] += 1;
}

#if STARQUAKE_CUDA
void check(cudaError_t error) {
  if (error != cudaSuccess)
    throw RunError(std::string("cannot time the GPU's memory: ") + cudaGetErrorString(error));
}

using CudaMemory = std::unique_ptr<void, cudaError_t (*)(void*)>;

CudaMemory allocate_on(int device, std::size_t bytes) {
  void* memory = nullptr;
  check(cudaSetDevice(device));
  check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}
#endif

}  // namespace

double host_bandwidth(int threads, double bytes) {
  // An odd number of lines keeps the streams in different cache sets.
  const auto lines = static_cast<std::size_t>(bytes) / (threads * kStreams * kLineFloats * 4);
  const std::size_t length = (lines | 1U) * kLineFloats;
  const std::size_t floats = threads * kStreams * length;
  HostMemory memory(floats);
  std::barrier all(threads);
  const auto time = [&](float* part) {
    double best = HUGE_VAL;
    for (const auto pattern : {touch_lines, change_all}) {
      best = std::min(best, best_seconds([&] {
                        pattern(part, length);
                        all.arrive_and_wait();
                      }));
    }
    return best;
  };
  std::vector<std::jthread> others;
  for (int thread = 1; thread < threads; ++thread)
    others.emplace_back(time, memory.take(kStreams * length));
  return 2.0 * sizeof(float) * static_cast<double>(floats) / time(memory.take(kStreams * length));
}

double gpu_bandwidth([[maybe_unused]] int device, [[maybe_unused]] double bytes) {
#if STARQUAKE_CUDA
  constexpr int kCopies = 8;  // in a pass, to hide the launch
  const std::size_t half = static_cast<std::size_t>(bytes) / 512 * 256;
  const CudaMemory owner = allocate_on(device, 2 * half);
  void* first = owner.get();
  check(cudaMemset(first, 0x5A, half));
  return 2.0 * kCopies * static_cast<double>(half) / best_seconds([&] {
           for (int n = 0; n < kCopies; ++n)
             check(cudaMemcpy(static_cast<char*>(first) + half, first, half, cudaMemcpyDefault));
           check(cudaDeviceSynchronize());
         });
#else
  throw RunError("this build has no CUDA");
#endif
}

double bus_bandwidth([[maybe_unused]] int device) {
#if STARQUAKE_CUDA
  constexpr std::size_t kBytes = 16 << 20;
  const CudaMemory target = allocate_on(device, kBytes);
  void* pinned = nullptr;
  check(cudaMallocHost(&pinned, kBytes));
  const CudaMemory owner(pinned, cudaFreeHost);
  return kBytes / best_seconds([&] {
           check(cudaMemcpy(target.get(), pinned, kBytes, cudaMemcpyHostToDevice));
         });
#else
  throw RunError("this build has no CUDA");
#endif
}

}  // namespace starquake
