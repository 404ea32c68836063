#pragma once

#include <array>
#include <vector>

#include "codelets/block_layout.hpp"
#include "codelets/codelet.hpp"
#include "codelets/equation.hpp"
#include "runtime/buffer.hpp"

namespace starquake {

/// One phase's data in one block.
struct BlockPhase {
  /// A plane of the input phase in a neighbour's face.
  struct HaloPlane {
    const Buffer* face = nullptr;  // null outside the grid
    std::ptrdiff_t offset = 0;
  };

  const Phase* phase = nullptr;
  Block block;
  SizedLayout layout;
  Buffer state;                       // fields and memory variables
  Buffer constants;                   // material, edge tables, sources and receivers
  std::array<Buffer, kSides> faces;   // empty where there is no neighbour
  const BlockPhase* input = nullptr;  // in the same block
  std::array<std::array<HaloPlane, kHaloWidth>, kSides> halo;

  [[nodiscard]] bool meets_a_face(const Rect& columns) const;
  /// Those of its own buffers that exist.
  [[nodiscard]] std::vector<const Buffer*> buffers() const;
  /// Its own buffers on the host, while they are held there.
  [[nodiscard]] Update on_host() const;
};

/// Where a task finds a BlockPhase's buffers.
class Binding {
 public:
  Binding() = default;
  /// For reading the state, and perhaps packing all the faces.
  Binding(const BlockPhase& data, Accesses& accesses, bool with_faces);
  /// For an update. It reads the halo, and perhaps packs the faces, where `at_faces` meets them.
  Binding(const BlockPhase& data, Accesses& accesses, const Rect& at_faces, bool with_faces);

  [[nodiscard]] const BlockPhase& data() const { return *data_; }
  [[nodiscard]] Update resolve(const DeviceBuffers& buffers, int step) const;

 private:
  static constexpr int kNone = Accesses::kNone;
  const BlockPhase* data_ = nullptr;
  int state_ = kNone;
  int input_ = kNone;
  int constants_ = kNone;
  std::array<int, kSides> faces_{kNone, kNone, kNone, kNone};
  std::array<std::array<int, kHaloWidth>, kSides> halo_{
      {{kNone, kNone}, {kNone, kNone}, {kNone, kNone}, {kNone, kNone}}};
};

}  // namespace starquake
