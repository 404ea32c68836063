#include "codelets/usable_gpus.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "codelets/kernels/cuda/cuda.hpp"
#include "support/text/sizes.hpp"

#if STARQUAKE_CUDA
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#endif

namespace starquake {
namespace {

/// StarPU's timing of the bus and our calibration need about this.
constexpr double kLeastBytes = 128 * kMebibyte;

#if STARQUAKE_CUDA
/// Whether this process has a context there already, which may hold a library caller's data.
bool is_open(int device) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (driver == nullptr) return true;
  const auto state =
      reinterpret_cast<int (*)(int, unsigned*, int*)>(dlsym(driver, "cuDevicePrimaryCtxGetState"));
  unsigned flags = 0;
  int active = 1;
  if (state != nullptr) state(device, &flags, &active);
  dlclose(driver);
  return active != 0;
}

cudaError_t run_a_kernel() {
  cuda::do_nothing(cudaStreamPerThread);
  const cudaError_t error = cudaGetLastError();
  return error != cudaSuccess ? error : cudaStreamSynchronize(cudaStreamPerThread);
}

/// An empty kernel takes some ten microseconds, unless it must wait for another process's turn.
bool must_wait_for_turns() {
  std::array<std::chrono::steady_clock::duration, 9> times{};
  for (auto& time : times) {
    const auto start = std::chrono::steady_clock::now();
    run_a_kernel();
    time = std::chrono::steady_clock::now() - start;
  }
  std::ranges::sort(times);
  return times[times.size() / 2] > std::chrono::microseconds(200);
}

cudaError_t examine(GpuInfo& gpu) {
  if (const cudaError_t error = cudaSetDevice(gpu.device); error != cudaSuccess) return error;
  if (const cudaError_t error = run_a_kernel(); error != cudaSuccess) return error;
  gpu.is_busy = must_wait_for_turns();
  if (gpu.shares_host_memory) return cudaSuccess;  // there, the page cache would count as taken
  std::size_t free = 0;
  std::size_t total = 0;
  const cudaError_t error = cudaMemGetInfo(&free, &total);
  gpu.free_bytes = static_cast<double>(free);
  return error;
}

std::string describe(cudaError_t error, int device) {
  if (error == cudaErrorMemoryAllocation) return "its memory is full";
  std::string cause = fmt::format("CUDA says: {}", cudaGetErrorString(error));
  if (error != cudaErrorNoKernelImageForDevice && error != cudaErrorJitCompilationDisabled)
    return cause;
  int major = 0;
  int minor = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
  return fmt::format("this build has no code for its compute capability {}.{}; {}", major, minor,
                     cause);
}
#endif

}  // namespace

std::optional<std::string> open_gpu([[maybe_unused]] GpuInfo& gpu,
                                    [[maybe_unused]] bool keeps_open) {
#if STARQUAKE_CUDA
  const bool was_open = is_open(gpu.device);
  cudaGetLastError();  // an earlier call's
  const cudaError_t error = examine(gpu);
  if (!was_open && (!keeps_open || error != cudaSuccess) && is_open(gpu.device)) cudaDeviceReset();
  cudaGetLastError();
  return error == cudaSuccess ? std::nullopt : std::optional(describe(error, gpu.device));
#else
  return "this build has no CUDA";
#endif
}

void keep_usable_gpus(Machine& machine, std::optional<int> wanted, const GpuOpener& open) {
  for (GpuInfo& gpu : std::exchange(machine.gpus, {})) {
    std::optional<std::string> fault;
    if (!wanted || std::ssize(machine.gpus) < *wanted) {
      // Opening takes a while, but the planner may have no use for any but the first.
      fault = open(gpu, /*keeps_open=*/wanted || machine.gpus.empty());
      if (!fault && gpu.free_bytes && gpu.usable_bytes(std::nullopt) < kLeastBytes)
        fault = fmt::format("only {} of its memory is free", format_bytes(*gpu.free_bytes));
    }
    if (fault) {
      machine.gpus_left_out.push_back(
          fmt::format("GPU {}, {}, is left out: {}", gpu.device, gpu.name, *fault));
    } else {
      machine.gpus.push_back(std::move(gpu));
    }
  }
  if (machine.gpus.empty() && !machine.gpus_left_out.empty())
    machine.why_no_gpu = fmt::format("{}", fmt::join(machine.gpus_left_out, "; "));
}

}  // namespace starquake
