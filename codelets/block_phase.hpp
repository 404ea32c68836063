#pragma once

#include <array>
#include <vector>

#include "codelets/block_layout.hpp"
#include "codelets/codelet.hpp"
#include "codelets/equations/equation.hpp"
#include "runtime/buffer.hpp"

namespace starquake {

/// One phase's data in one block.
struct BlockPhase {
  static constexpr int kMaxCopies = 2;

  /// A plane of the input phase in a neighbour's face.
  struct HaloPlane {
    const Buffer* face = nullptr;  // null outside the grid
    std::ptrdiff_t offset = 0;
  };

  const Phase* phase = nullptr;
  Block block;
  SizedLayout layout;
  Buffer state;      // fields and memory variables
  Buffer constants;  // material, edge tables, sources and receivers
  /// By the copy of the fields that they hold; empty where there is no neighbour. With one copy for
  /// both, a block would replace a face that its neighbour has yet to read.
  std::array<std::array<Buffer, kSides>, kMaxCopies> faces;
  const BlockPhase* input = nullptr;  // in the same block
  std::array<std::array<std::array<HaloPlane, kMaxHaloWidth>, kSides>, kMaxCopies> halo;

  [[nodiscard]] int copies() const { return layout.fields.copies; }
  [[nodiscard]] bool meets_a_face(const Rect& columns) const;
  /// Those of its own buffers that exist.
  [[nodiscard]] std::vector<const Buffer*> buffers() const;
  /// Its own buffers on the host, while they are held there.
  [[nodiscard]] Update on_host(int copy) const;
};

/// Where a task finds a BlockPhase's buffers.
class Binding {
 public:
  Binding() = default;
  /// For reading the state after a step, either to pack all the faces or to measure it.
  Binding(const BlockPhase& data, int step, Accesses& accesses, bool with_faces);
  /// For the update of a step. It reads the halo, and perhaps packs the faces, where `at_faces`
  /// meets them.
  Binding(const BlockPhase& data, int step, Accesses& accesses, const Rect& at_faces,
          bool with_faces);

  [[nodiscard]] const BlockPhase& data() const { return *data_; }
  [[nodiscard]] Update resolve(const DeviceBuffers& buffers, int step) const;

 private:
  static constexpr int kNone = Accesses::kNone;
  const BlockPhase* data_ = nullptr;
  int state_ = kNone;
  int input_ = kNone;
  int constants_ = kNone;
  std::array<int, kSides> faces_{kNone, kNone, kNone, kNone};
  int read_copy_ = 0;
  std::array<int, kSides> halo_planes_{};  // that it has on each side
  std::array<std::array<int, kMaxHaloWidth>, kSides> halo_{};
};

}  // namespace starquake
