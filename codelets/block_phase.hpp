#pragma once

#include <array>
#include <forward_list>
#include <vector>

#include "codelets/block_layout.hpp"
#include "codelets/codelet.hpp"
#include "codelets/equations/equation.hpp"
#include "runtime/buffer.hpp"

namespace starquake {

using KeptInputs = std::forward_list<std::vector<WholeInput>>;

/// One phase's data in one block.
struct BlockPhase {
  static constexpr int kMaxCopies = 2;

  /// A column outside the block, in a neighbour's face. Beyond one side it stands for its plane.
  struct Neighbour {
    int i;  // from the block's first column
    int j;
    const Buffer* face;
    std::ptrdiff_t offset;
    std::ptrdiff_t stride;  // from one field to the next
  };

  /// What it reads through one of its phase's stencils.
  struct Feed {
    const BlockPhase* inside;
    int reach;
    int steps_ahead;  // 1 if that phase comes earlier in a step
    /// By the copy of the fields that they hold. Those outside the grid are missing.
    std::array<std::vector<Neighbour>, kMaxCopies> neighbours;

    [[nodiscard]] int copy_in(int step) const {
      return inside->layout.fields.copy_after(step + steps_ahead);
    }
  };

  const Phase* phase = nullptr;
  Block block;
  SizedLayout layout;
  Buffer state;      // fields and memory variables
  Buffer constants;  // material, edge tables, sources and receivers
  /// By the copy of the fields that they hold; empty where there is no neighbour. With one copy for
  /// both, a block would replace a face that its neighbour has yet to read.
  std::array<std::array<Buffer, kSides>, kMaxCopies> faces;
  std::vector<Feed> feeds;
  const BlockPhase* holder = nullptr;  // of the medium

  [[nodiscard]] int copies() const { return layout.fields.copies; }
  [[nodiscard]] bool has_face(int side) const {
    return block.has_neighbour[side] && layout.face_width > 0;
  }
  [[nodiscard]] bool meets_a_face(const Rect& columns) const;
  /// Those of its own buffers that exist.
  [[nodiscard]] std::vector<const Buffer*> buffers() const;
  /// Its own buffers on the host for that step, while they are held there.
  [[nodiscard]] Update on_host(int step) const;

  // These list what a task needs.
  /// To update any columns, but for the neighbours' faces.
  void add_inside(Accesses& accesses) const;
  /// To update those columns in that step.
  void add_neighbours(int step, const Rect& columns, Accesses& accesses) const;
  /// To pack those columns after that step.
  void add_faces(int step, const Rect& columns, Accesses& accesses) const;

  /// The running task's buffers, for that step, without the inputs.
  [[nodiscard]] Update in_task(const DeviceBuffers& buffers, int step) const;
  /// Adds those. What an Update has no room for goes into `kept`, which must outlive it.
  void find_inputs(const DeviceBuffers& buffers, Update& update, KeptInputs& kept) const;

 private:
  template <class Find>
  [[nodiscard]] Update in_step(int step, const Find& find) const;
};

}  // namespace starquake
