#pragma once

#include "codelets/block_phase.hpp"
#include "codelets/kernels/medium_copy.hpp"

namespace starquake {

struct PrepareJob {
  const BlockPhase* data;
  const Buffer* tables;
  const Buffer* medium;
  MediumCopy copy;

  void run(const DeviceBuffers& buffers, Team& team) const;
  void run(const DeviceBuffers& buffers, cuda::Stream stream) const;
};

/// Makes a phase of a block at rest, where it is to be advanced, so that little crosses the bus.
class PrepareCodelet final : public Codelet<PrepareJob> {
 public:
  PrepareCodelet(Runtime& runtime, Pending& pending)
      : Codelet(runtime, pending, "prepare", "block") {}

  /// The constants begin with the `tables`. If there is a `medium`, theirs is cut from it.
  void submit(const BlockPhase& data, const Buffer& tables, const Buffer* medium,
              const MediumCopy& copy, const Hints& hints);
};

}  // namespace starquake
