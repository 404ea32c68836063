#pragma once

#include <array>
#include <forward_list>
#include <vector>

#include "codelets/block_phase.hpp"

namespace starquake {

using KeptInputs = std::forward_list<std::vector<WholeInput>>;

/// What one kernel does in a step to a phase of a block: it advances it, or amends it.
struct BlockWork {
  /// A column outside the block, in a neighbour's face. Beyond one side it stands for its plane.
  struct Neighbour {
    int i;  // from the block's first column
    int j;
    const Buffer* face;
    std::ptrdiff_t offset;
    std::ptrdiff_t stride;  // from one field to the next
  };

  /// What it reads through one of its stencils.
  struct Feed {
    const BlockPhase* inside;
    int reach;        // in that one's columns
    int steps_ahead;  // 1 if that phase comes earlier in a step
    bool has_corners;
    /// By the copy of the fields that they hold. Those outside the grid are missing.
    std::array<std::vector<Neighbour>, BlockPhase::kMaxCopies> neighbours;

    [[nodiscard]] int copy_in(int step) const {
      return inside->layout.fields.copy_after(step + steps_ahead);
    }
  };

  const BlockPhase* data;
  cpu::RectKernel cpu;
  cuda::RectKernel cuda;
  bool amends;     // it then adds no sources and records nothing
  bool completes;  // the phase's step, after which its faces are packed
  std::vector<Feed> feeds;

  // These list what a task needs.
  /// To update any columns, but for the neighbours' faces.
  void add_inside(Accesses& accesses) const;
  /// To update those of a window in that step.
  void add_neighbours(int step, const Rect& window, Accesses& accesses) const;

  /// The running task's buffers for that step. The inputs that an Update has no room for go into
  /// `kept`, which must outlive it.
  [[nodiscard]] Update in_task(const DeviceBuffers& buffers, int step, KeptInputs& kept) const;
};

/// All of a block.
struct BlockData {
  std::vector<std::vector<BlockPhase>> zones;  // [zone][phase]
  std::vector<std::vector<BlockWork>> turns;   // what each task of a step does, in order
  int probes = 0;

  /// In the columns of the last zone, by which the grid is cut.
  [[nodiscard]] const Block& block() const { return zones.back()[0].block; }

  /// Those of other blocks and ranks.
  [[nodiscard]] std::vector<const Buffer*> faces_read() const;

  template <class Body>
  void for_each_phase(const Body& body) const {
    for (const std::vector<BlockPhase>& zone : zones) {
      for (const BlockPhase& data : zone) body(data);
    }
  }
};

}  // namespace starquake
