#include "codelets/codelet.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <new>
#include <system_error>

#include "support/error.hpp"

namespace starquake {
namespace {

/// For what StarPU will free() with the task.
void* allocate(std::size_t bytes) {
  void* memory = std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

int Accesses::add(const Buffer& buffer, starpu_data_access_mode mode) {
  if (!buffer) return kNone;
  std::size_t slot = 0;
  while (slot < list_.size() && list_[slot].handle != buffer.handle()) ++slot;
  if (slot == list_.size()) list_.push_back({buffer.handle(), mode});
  list_[slot].mode = static_cast<starpu_data_access_mode>(list_[slot].mode | mode);
  return static_cast<int>(slot);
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

CodeletBase::CodeletBase(std::string name, starpu_perfmodel& model, starpu_cpu_func_t cpu,
                         [[maybe_unused]] starpu_cuda_func_t cuda)
    : name_(std::move(name)) {
  starpu_codelet_init(&codelet_);
  codelet_.name = name_.c_str();
  codelet_.model = &model;
  codelet_.nbuffers = STARPU_VARIABLE_NBUFFERS;
  codelet_.cpu_funcs[0] = cpu;
#if STARQUAKE_CUDA
  codelet_.cuda_funcs[0] = cuda;
  codelet_.cuda_flags[0] = STARPU_CUDA_ASYNC;
#endif
}

void CodeletBase::check() const {
  if (const char* failure = failure_) {
    throw RunError(
        fmt::format("the GPU cannot run the {} kernel: {}. With --gpus 0 the cores do "
                    "the work.",
                    name_, failure));
  }
}

void CodeletBase::submit_bytes(const void* argument, std::size_t bytes, const Accesses& accesses) {
  starpu_task* task = starpu_task_create();
  task->cl = &codelet_;
  task->cl_arg = std::memcpy(allocate(bytes), argument, bytes);
  task->cl_arg_size = bytes;
  task->cl_arg_free = 1;
  accesses.attach_to(*task);
  if (const int status = starpu_task_submit(task); status != 0) {
    task->destroy = 0;
    starpu_task_destroy(task);
    throw RunError(fmt::format("StarPU refuses a {} task: {}", name_,
                               std::generic_category().message(-status)));
  }
}

void CodeletBase::ran_on_cuda() {
  ++on_cuda_;
#if STARQUAKE_CUDA
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess && error != cudaErrorNotReady) failure_ = cudaGetErrorString(error);
#endif
}

}  // namespace starquake
