#include "codelets/codelet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <system_error>

#include "support/error.hpp"

// StarPU's macro would put this file's path, and so the builder's home, into every trace.
#undef starpu_task_submit

namespace starquake {
namespace {

/// For what StarPU will free() with the task.
void* allocate(std::size_t bytes) {
  void* memory = std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

/// A trace shows the step as the task's iteration, and the block as its subiteration.
int submit_labelled(starpu_task* task, const Hints& hints) {
  static std::mutex mutex;  // StarPU has one stack of iterations for all threads
  const std::scoped_lock lock(mutex);
  starpu_iteration_push(hints.step);
  starpu_iteration_push(hints.block);
  const int status = starpu_task_submit(task);
  starpu_iteration_pop();
  starpu_iteration_pop();
  return status;
}

}  // namespace

void Accesses::add(const Buffer* buffer, starpu_data_access_mode mode) {
  if (buffer == nullptr || !*buffer) return;
  const auto listed = std::ranges::find(list_, buffer->handle(), &starpu_data_descr::handle);
  if (listed == list_.end()) return list_.push_back({buffer->handle(), mode});
  listed->mode = static_cast<starpu_data_access_mode>(listed->mode | mode);
}

float* DeviceBuffers::operator[](const Buffer* buffer) const {
  if (buffer == nullptr || !*buffer) return nullptr;
  for (int slot = 0; slot < task_->nbuffers; ++slot) {
    if (STARPU_TASK_GET_HANDLE(task_, slot) == buffer->handle())
      return Buffer::on_device(interfaces_[slot]);
  }
  return nullptr;
}

void Accesses::attach_to(starpu_task& task) const {
  task.nbuffers = static_cast<int>(list_.size());
  starpu_data_handle_t* handles = task.handles;
  starpu_data_access_mode* modes = task.modes;
  if (list_.size() > STARPU_NMAXBUFS) {
    handles = task.dyn_handles =
        static_cast<starpu_data_handle_t*>(allocate(list_.size() * sizeof(void*)));
    modes = task.dyn_modes =
        static_cast<starpu_data_access_mode*>(allocate(list_.size() * sizeof *modes));
  }
  for (const auto& [handle, mode] : list_) {
    *handles++ = handle;
    *modes++ = mode;
  }
}

CodeletBase::CodeletBase(Runtime& runtime, Pending& pending, const std::string& name,
                         const std::string& variant, bool teams, starpu_cpu_func_t cpu,
                         [[maybe_unused]] starpu_cuda_func_t cuda)
    : name_(name),
      activity_(runtime.activity()),
      pending_(pending),
      traced_(runtime.is_traced()),
      codelet_(runtime.codelet(name, variant, [&](starpu_codelet& codelet) {
        codelet.model->footprint = [](starpu_task* task) {
          return static_cast<const Header*>(task->cl_arg)->footprint;
        };
        codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
        codelet.cpu_funcs[0] = cpu;
#if STARQUAKE_CUDA
        codelet.cuda_funcs[0] = cuda;
        codelet.cuda_flags[0] = STARPU_CUDA_ASYNC;
#endif
        if (!teams) return;
        codelet.type = STARPU_SPMD;
        codelet.max_parallelism = STARPU_MAXCPUS;
      })) {
}

void CodeletBase::check() const {
  if (const char* failure = failure_) {
    throw RunError(
        fmt::format("the GPU cannot run the {} kernel: {}. With --gpus 0 the cores do "
                    "the work.",
                    name_, failure));
  }
}

void CodeletBase::submit_bytes(const void* argument, std::size_t bytes, const Accesses& accesses,
                               const Hints& hints) {
  starpu_task* task = starpu_task_create();
  task->cl = &codelet_;
  task->name = codelet_.name;
  task->cl_arg = std::memcpy(allocate(bytes), argument, bytes);
  task->cl_arg_size = bytes;
  task->cl_arg_free = 1;
  task->epilogue_callback_func = end;
  task->epilogue_callback_arg = task->cl_arg;
  // If one task could overtake another, a team's members could each wait in a different one.
  task->priority = codelet_.type == STARPU_SEQ ? hints.priority : 0;
  task->sched_data = const_cast<std::atomic<int>*>(hints.owner);
  task->tag_id = hints.order;
  accesses.attach_to(*task);
  pending_.add();
  if (const int status = traced_ ? submit_labelled(task, hints) : starpu_task_submit(task);
      status != 0) {
    pending_.end();
    task->destroy = 0;
    starpu_task_destroy(task);
    throw RunError(fmt::format("StarPU refuses a {} task: {}", name_,
                               std::generic_category().message(-status)));
  }
}

bool CodeletBase::begin(const Header& header) {
  header.codelet->activity_.begin(starpu_worker_get_id());
  return !header.codelet->cancelled_;
}

Team CodeletBase::join_team(Header& header) {
  if (header.codelet->codelet_.type == STARPU_SEQ) return {0, 1, header.arrivals};
  return {starpu_combined_worker_get_rank(), starpu_combined_worker_get_size(), header.arrivals};
}

std::vector<void*> CodeletBase::interfaces_for_team() {
  const starpu_task* task = starpu_task_get_current();
  std::vector<void*> interfaces(task->nbuffers);
  for (int slot = 0; slot < task->nbuffers; ++slot) {
    interfaces[slot] = starpu_data_get_interface_on_node(STARPU_TASK_GET_HANDLE(task, slot),
                                                         starpu_worker_get_local_memory_node());
  }
  return interfaces;
}

void CodeletBase::leave_team(const Header& header, const Team& team) {
  if (team.rank() == 0) {
    ++header.codelet->on_cpu_;
  } else {
    header.codelet->activity_.end(starpu_worker_get_id(), 0);
  }
}

void CodeletBase::queued_on_cuda(const Header& header) {
  ++header.codelet->on_cuda_;
#if STARQUAKE_CUDA
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess && error != cudaErrorNotReady) {
    header.codelet->failure_ = cudaGetErrorString(error);
  }
#endif
}

/// On the task's worker, or its team's first, once the kernels have ended too.
void CodeletBase::end(void* header) noexcept {
  const Header& ended = *static_cast<const Header*>(header);
  ended.codelet->activity_.end(starpu_worker_get_id(), ended.columns);
  ended.codelet->pending_.end(ended.columns);
}

}  // namespace starquake
