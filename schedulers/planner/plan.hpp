#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "mesh/grid_cut.hpp"
#include "runtime/settings.hpp"
#include "schedulers/shares.hpp"
#include "schedulers/task_order.hpp"

namespace starquake {

/// What the planner expects a run to take.
struct Prediction {
  double seconds = 0;
  double memory_bytes = 0;  // of the whole problem
  double host_bytes = 0;    // of that, what the host holds at most
  double gpu_bytes = 0;     // and what the fullest GPU does
};

/// How a scenario, or one rank's part of it, is run. Nothing here changes its results.
struct Plan {
  GridCut cut;
  RuntimeSettings runtime;
  TaskOrder order;
  Ownership owners;
  Prediction predicted;

  /// Its number, if other simulations use StarPU at the same time. A trace shows it as one block.
  std::optional<std::int64_t> among_others;
  bool built_on_gpu = false;          // its one block, which then has no copy on the host
  std::optional<double> host_memory;  // the user's cap
  bool calibrate = false;
  std::string tuning;  // the file that its settings come from, if any

  /// What it takes of the host's memory, a GPU's share included if the two have one.
  [[nodiscard]] double ram_bytes() const {
    return predicted.host_bytes + (runtime.gpu_block_bytes ? predicted.gpu_bytes : 0);
  }
  /// Pinning memory, and freeing it, would hold up the kernels of other simulations.
  [[nodiscard]] bool pins_memory() const { return runtime.gpus > 0 && !among_others; }
  /// The blocks across a window; 0 in core.
  [[nodiscard]] int strip_rows() const {
    return order.window ? (*order.window)[1] / cut.block_size[1] : 0;
  }
};

}  // namespace starquake
