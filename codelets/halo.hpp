#pragma once

#include "codelets/block_phase.hpp"
#include "codelets/codelet.hpp"

namespace starquake {

struct HaloJob {
  const BlockPhase* data;
  int step;

  void run(const DeviceBuffers& buffers, Team& team) const;
  void run(const DeviceBuffers& buffers, cuda::Stream stream) const;
};

/// Packs a block's faces. Its neighbours' updates read them in place, so nothing is unpacked.
class HaloCodelet final : public Codelet<HaloJob> {
 public:
  HaloCodelet(Runtime& runtime, Pending& pending) : Codelet(runtime, pending, "halo", "pack") {}

  /// After the update of that step.
  void submit(const BlockPhase& data, int step, const Hints& hints);
};

}  // namespace starquake
