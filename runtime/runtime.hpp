#pragma once

#include <starpu.h>

#include <cstdint>
#include <map>
#include <string>

#include "runtime/model_folder.hpp"
#include "scenario/results.hpp"
#include "support/environment.hpp"

namespace starquake {

/// StarPU, running with a plan's workers and scheduler. One at a time in a process.
class Runtime {
 public:
  Runtime(const Plan& plan, const Machine& machine);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  /// The history-based model of that name. It lives here because StarPU saves it at shutdown.
  starpu_perfmodel& model(const std::string& name, std::uint32_t (*footprint)(starpu_task*));

  [[nodiscard]] unsigned first_gpu_node() const { return first_gpu_node_; }

 private:
  std::string machine_tag_;
  ModelFolder model_folder_;
  ScopedEnvironment environment_;
  std::map<std::string, starpu_perfmodel> models_;
  unsigned first_gpu_node_ = 0;
};

}  // namespace starquake
