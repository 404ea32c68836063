#pragma once

#include <array>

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
  SizedLayout layout;
  Buffer state;                       // fields and memory variables
  Buffer constants;                   // material, edge tables, sources and receivers
  std::array<Buffer, kSides> faces;   // empty where there is no neighbour
  const BlockPhase* input = nullptr;  // in the same block
  std::array<std::array<HaloPlane, kHaloWidth>, kSides> halo;

  /// The columns that need nothing from a neighbour, and give nothing to one.
  [[nodiscard]] Rect core() const;
  /// The others. Some of the rectangles may be empty.
  [[nodiscard]] std::array<Rect, kSides> rim() const;
  [[nodiscard]] std::uint32_t footprint() const;

  /// Its own buffers on the host, for use before the first task.
  [[nodiscard]] Update on_host() const;
};

/// Where a task finds a BlockPhase's buffers.
class Binding {
 public:
  Binding() = default;
  /// For packing the faces alone.
  Binding(const BlockPhase& data, Accesses& accesses);
  /// For an update, which may read the halo and pack the faces.
  Binding(const BlockPhase& data, Accesses& accesses, bool with_halo, bool with_faces);

  [[nodiscard]] const BlockPhase& data() const { return *data_; }
  [[nodiscard]] Update resolve(const DeviceBuffers& buffers, int step) const;

 private:
  void add_faces(Accesses& accesses);

  static constexpr int kNone = Accesses::kNone;
  const BlockPhase* data_ = nullptr;
  int state_ = kNone;
  int input_ = kNone;
  int constants_ = kNone;
  bool with_halo_ = false;
  std::array<int, kSides> faces_{kNone, kNone, kNone, kNone};
  std::array<std::array<int, kHaloWidth>, kSides> halo_{};
};

}  // namespace starquake
