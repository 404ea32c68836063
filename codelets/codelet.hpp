#pragma once

#include <starpu.h>

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "codelets/kernels/cuda/cuda.hpp"
#include "codelets/team.hpp"
#include "runtime/buffer.hpp"
#include "runtime/pending.hpp"
#include "runtime/runtime.hpp"
#include "runtime/usage.hpp"

namespace starquake {

/// The buffers of one task, each listed once.
class Accesses {
 public:
  /// It passes over a buffer that is missing or empty.
  void add(const Buffer* buffer, starpu_data_access_mode mode);
  void attach_to(starpu_task& task) const;

 private:
  std::vector<starpu_data_descr> list_;
};

/// Those of the running task, on its device.
class DeviceBuffers {
 public:
  explicit DeviceBuffers(void** interfaces)
      : task_(starpu_task_get_current()), interfaces_(interfaces) {}

  /// Null for one that the task does not have.
  float* operator[](const Buffer* buffer) const;

 private:
  starpu_task* task_;
  void** interfaces_;
};

/// What a scheduler or a trace may want to know of a task.
struct Hints {
  int priority = 0;  // up to Runtime::kMaxPriority
  const std::atomic<int>* owner =
      nullptr;              // the processor of the block's owner, as task->sched_data
  std::uint64_t order = 0;  // of submission, as task->tag_id; StarPU numbers only traced tasks
  std::int64_t block = 0;
  int step = 0;
};

/// A StarPU codelet with a CPU and an asynchronous CUDA implementation, a history-based
/// performance model, and a count of where its tasks ran. A Job is one task's arguments, with:
///
///   void run(const DeviceBuffers&, Team&) const;         // on one core, or on each of a team
///   void run(const DeviceBuffers&, cuda::Stream) const;  // queues the same on a GPU
class CodeletBase {
 public:
  CodeletBase(const CodeletBase&) = delete;
  CodeletBase& operator=(const CodeletBase&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The tasks run since the last call.
  TaskCount take_count() { return {on_cpu_.exchange(0), on_cuda_.exchange(0)}; }
  /// Throws RunError if a task could not start its kernels.
  void check() const;
  /// Tasks that have not begun will do nothing.
  void cancel() { cancelled_ = true; }

 protected:
  /// The first part of each task's argument.
  struct Header {
    CodeletBase* codelet;
    std::uint32_t footprint;  // equal for tasks of equal cost
    std::int64_t columns;     // advanced by one phase
    int arrivals;             // of its team
  };

  /// Its tasks count as `pending` until they end. With `teams`, the scheduler may give one to
  /// several cores.
  CodeletBase(Runtime& runtime, Pending& pending, const std::string& name,
              const std::string& variant, bool teams, starpu_cpu_func_t cpu,
              starpu_cuda_func_t cuda);
  ~CodeletBase() = default;

  /// The task owns a copy of the argument.
  void submit_bytes(const void* argument, std::size_t bytes, const Accesses& accesses,
                    const Hints& hints);

  /// False if the task is to do nothing.
  static bool begin(const Header& header);
  static Team join_team(Header& header);
  /// StarPU 1.4.7 hands a team its buffers in the wrong order, and omits those without a home.
  static std::vector<void*> interfaces_for_team();
  static void leave_team(const Header& header, const Team& team);
  static void queued_on_cuda(const Header& header);

 private:
  static void end(void* header) noexcept;

  std::string name_;
  Activity& activity_;
  Pending& pending_;
  bool traced_;
  starpu_codelet& codelet_;
  std::atomic<std::int64_t> on_cpu_ = 0;
  std::atomic<std::int64_t> on_cuda_ = 0;
  std::atomic<const char*> failure_ = nullptr;
  std::atomic<bool> cancelled_ = false;
};

template <class Job>
class Codelet : public CodeletBase {
 public:
  Codelet(Runtime& runtime, Pending& pending, const std::string& name, const std::string& variant,
          bool teams = false)
      : CodeletBase(runtime, pending, name, variant, teams, on_cpu, on_cuda) {}

 protected:
  void submit_job(const Job& job, std::uint64_t footprint, std::int64_t columns,
                  const Accesses& accesses, const Hints& hints) {
    static_assert(std::is_trivially_copyable_v<Job> && std::is_standard_layout_v<Argument>);
    const Argument argument{{this, static_cast<std::uint32_t>(footprint), columns, 0}, job};
    submit_bytes(&argument, sizeof argument, accesses, hints);
  }

 private:
  struct Argument {
    Header header;
    Job job;
  };

  static void on_cpu(void** interfaces, void* bytes) noexcept {
    auto& [header, job] = *static_cast<Argument*>(bytes);
    Team team = join_team(header);
    const bool wanted = begin(header);
    if (team.size() > 1) {  // its members could disagree on whether it has been cancelled
      job.run(DeviceBuffers(interfaces_for_team().data()), team);
    } else if (wanted) {
      job.run(DeviceBuffers(interfaces), team);
    }
    leave_team(header, team);
  }

  static void on_cuda([[maybe_unused]] void** interfaces, [[maybe_unused]] void* bytes) noexcept {
#if STARQUAKE_CUDA
    const auto& [header, job] = *static_cast<const Argument*>(bytes);
    if (begin(header)) job.run(DeviceBuffers(interfaces), starpu_cuda_get_local_stream());
    queued_on_cuda(header);
#endif
  }
};

}  // namespace starquake
