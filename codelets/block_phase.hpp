#pragma once

#include <array>
#include <vector>

#include "codelets/block_layout.hpp"
#include "codelets/codelet.hpp"
#include "codelets/equations/equation.hpp"
#include "runtime/buffer.hpp"

namespace starquake {

/// One phase's data in one zone of a block.
struct BlockPhase {
  static constexpr int kMaxCopies = 2;

  const Phase* phase = nullptr;
  int zone = 0;
  int fineness = 1;  // as in its Grid
  Block block;       // in the zone's columns
  SizedLayout layout;
  int first_probe = 0;  // among those of the whole block
  Buffer state;         // fields and memory variables
  Buffer constants;     // material, edge tables, sources and receivers
  /// By the copy of the fields that they hold; empty where there is no neighbour. With one copy for
  /// both, a block would replace a face that its neighbour has yet to read.
  std::array<std::array<Buffer, kSides>, kMaxCopies> faces;
  const BlockPhase* holder = nullptr;  // of the medium, which may be in another simulation

  [[nodiscard]] int copies() const { return layout.fields.copies; }
  [[nodiscard]] bool has_face(int side) const {
    return block.has_neighbour[side] && layout.face_width > 0;
  }
  /// Its own among some columns of the last zone, as a task has them.
  [[nodiscard]] Rect columns_in(const Rect& window) const {
    return window.refined(fineness).within(layout.all());
  }
  [[nodiscard]] bool meets_a_face(const Rect& window) const;
  /// Those of its own buffers that exist.
  [[nodiscard]] std::vector<const Buffer*> buffers() const;
  /// Its own buffers on the host for that step, while they are held there.
  [[nodiscard]] Update on_host(int step) const;

  /// Lists what a task needs to pack the window's columns after that step.
  void add_faces(int step, const Rect& window, Accesses& accesses) const;
  /// The running task's buffers, for that step, without the inputs.
  [[nodiscard]] Update in_task(const DeviceBuffers& buffers, int step) const;

 private:
  template <class Find>
  [[nodiscard]] Update in_step(int step, const Find& find) const;
};

}  // namespace starquake
