#pragma once

#include <cstdint>

#include "codelets/block_phase.hpp"
#include "codelets/codelet.hpp"

namespace starquake {

/// What an update task advances in its block.
enum class Part : std::uint8_t {
  whole,  // one phase
  fused,  // one phase and, in the same pass over memory, the core of the next
  rim,    // what a fused task left of that next phase
};

/// Where a task writes what it measures after its update.
struct Recording {
  const Buffer* buffer = nullptr;  // null for no measurement
  std::size_t readings_at = 0;
  bool peak = false;  // also write the fields' peak, as the buffer's first float
};

struct UpdateJob {
  Part part;
  int step;
  int tile_width;
  Binding own;
  Binding next;  // of a fused task
  Recording recording;
  int record_slot;
  std::uint32_t footprint;

  void run(const DeviceBuffers& buffers) const;
  void run(const DeviceBuffers& buffers, cuda::Stream stream) const;
};

/// Adds the sources, advances the fields and reads the receivers, all on one device.
class UpdateCodelet final : public Codelet<UpdateJob> {
 public:
  UpdateCodelet(Runtime& runtime, const Phase& phase, Part part, const Plan& plan);

  /// `next` is the same block's next phase.
  void submit(const BlockPhase& data, const BlockPhase& next, int step, const Recording& recording);

 private:
  Part part_;
  bool packs_faces_;
  int tile_width_;
};

}  // namespace starquake
