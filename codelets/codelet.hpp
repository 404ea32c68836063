#pragma once

#include <starpu.h>

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "codelets/kernels/cuda.hpp"
#include "runtime/buffer.hpp"
#include "runtime/runtime.hpp"
#include "scenario/results.hpp"

namespace starquake {

/// The buffers of one task, each listed once.
class Accesses {
 public:
  static constexpr int kNone = -1;

  /// The buffer's slot among the task's, or kNone for an empty buffer.
  int add(const Buffer& buffer, starpu_data_access_mode mode);
  void attach_to(starpu_task& task) const;

 private:
  std::vector<starpu_data_descr> list_;
};

/// Those buffers on the device that runs the task.
class DeviceBuffers {
 public:
  explicit DeviceBuffers(void** interfaces) : interfaces_(interfaces) {}

  float* operator[](int slot) const {
    return slot == Accesses::kNone ? nullptr : Buffer::on_device(interfaces_[slot]);
  }

 private:
  void** interfaces_;
};

/// A StarPU codelet with a CPU and an asynchronous CUDA implementation, a history-based
/// performance model, and a count of where its tasks ran. A Job is one task's arguments, with:
///
///   void run(const DeviceBuffers&) const;                // on a core
///   void run(const DeviceBuffers&, cuda::Stream) const;  // queues the same on a GPU
///   std::uint32_t footprint;                             // equal for tasks of equal cost
class CodeletBase {
 public:
  CodeletBase(const CodeletBase&) = delete;
  CodeletBase& operator=(const CodeletBase&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The tasks run since the last call.
  TaskCount take_count() { return {on_cpu_.exchange(0), on_cuda_.exchange(0)}; }
  /// Throws RunError if a task could not start its kernels.
  void check() const;

 protected:
  CodeletBase(std::string name, starpu_perfmodel& model, starpu_cpu_func_t cpu,
              starpu_cuda_func_t cuda);
  ~CodeletBase() = default;

  /// The task owns a copy of the argument.
  void submit_bytes(const void* argument, std::size_t bytes, const Accesses& accesses);
  void ran_on_cpu() { ++on_cpu_; }
  void ran_on_cuda();

 private:
  std::string name_;
  starpu_codelet codelet_{};
  std::atomic<std::int64_t> on_cpu_ = 0;
  std::atomic<std::int64_t> on_cuda_ = 0;
  std::atomic<const char*> failure_ = nullptr;
};

template <class Job>
class Codelet : public CodeletBase {
 public:
  Codelet(Runtime& runtime, const std::string& name, const std::string& variant)
      : CodeletBase(name, runtime.model("starquake_" + name + "_" + variant, footprint), on_cpu,
                    on_cuda) {}

 protected:
  void submit_job(const Job& job, const Accesses& accesses) {
    static_assert(std::is_trivially_copyable_v<Job>);
    const Argument argument{this, job};
    submit_bytes(&argument, sizeof argument, accesses);
  }

 private:
  struct Argument {
    Codelet* codelet;
    Job job;
  };

  static std::uint32_t footprint(starpu_task* task) noexcept {
    return static_cast<const Argument*>(task->cl_arg)->job.footprint;
  }

  static void on_cpu(void** interfaces, void* bytes) noexcept {
    const Argument& argument = *static_cast<const Argument*>(bytes);
    argument.job.run(DeviceBuffers(interfaces));
    argument.codelet->ran_on_cpu();
  }

  static void on_cuda([[maybe_unused]] void** interfaces, [[maybe_unused]] void* bytes) noexcept {
#if STARQUAKE_CUDA
    const Argument& argument = *static_cast<const Argument*>(bytes);
    argument.job.run(DeviceBuffers(interfaces), starpu_cuda_get_local_stream());
    argument.codelet->ran_on_cuda();
#endif
  }
};

}  // namespace starquake
