#pragma once

#include <array>
#include <optional>

namespace starquake {

/// What the tasks of a run are, and how they go through the grid.
struct TaskOrder {
  int wavefront = 0;    // steps that a block advances while it is in fast memory
  int fused_steps = 0;  // steps that one task takes through a block's core; 0 for a single phase
  int tile_width = 0;   // columns along y that a core sweeps along x at a time
  /// Out of core, the columns that advance together. They are a whole number of blocks.
  std::optional<std::array<int, 2>> window;
  /// Out of core with blocks too large for that: StarPU evicts from the GPUs as tasks need room.
  bool on_demand = false;
  bool one_block_on_gpu = false;  // and no core ever takes it
  bool halo_tasks = false;        // otherwise the updates pack their own faces

  /// Whether each part of a step is a phase, and so a task, of its own.
  [[nodiscard]] bool is_split() const { return wavefront == 0; }
  /// The steps that every block takes before any takes the next.
  [[nodiscard]] int pass_steps() const { return wavefront > 1 ? wavefront : 1; }
  /// Whether a block's columns can be at different steps when a receiver is due.
  [[nodiscard]] bool probes_by_column() const {
    return (fused_steps > 1 && !one_block_on_gpu) || window.has_value();
  }
  [[nodiscard]] bool is_out_of_core() const { return window || on_demand; }
};

}  // namespace starquake
