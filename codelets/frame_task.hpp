#pragma once

#include <vector>

#include "codelets/block_work.hpp"
#include "codelets/codelet.hpp"
#include "codelets/equations/adjoint.hpp"

namespace starquake {

/// What a gradient keeps for a block. Each buffer holds all its zones.
struct BlockFrames {
  struct Zone {
    FrameArrays arrays;
    Adjoint::Form form;
  };

  std::vector<Zone> zones;
  std::size_t frame_floats = 0;
  std::size_t work_floats = 0;
  std::size_t sum_floats = 0;
  std::vector<Buffer> frames;
  Buffer work;
  Buffer sums;

  /// For a recorded phase of that shape.
  void add_zone(const Shape& shape, const Adjoint::Form& form);
};

/// What a gradient does with a block before one of its steps.
struct FrameJob {
  const BlockData* block = nullptr;
  const BlockFrames* kept = nullptr;
  int step = 0;
  int recorded = 0;  // phase

  /// In the forward run: the frame that is to hold the fields, times a factor.
  const Buffer* taken = nullptr;
  float factor = 1;

  // In the adjoint run, whose blocks borrow the forward ones' medium:
  bool clears = false;                 // the work and the sums
  const Buffer* correlated = nullptr;  // the frame of the step before
  int forward_step = 0;                // of that
  bool prepares = false;               // for the frame of this step
  FrameFilter filter;
  FrameSpan span;

  /// Those beside the block's own.
  [[nodiscard]] std::vector<const Buffer*> buffers() const;
  /// The first work of a zone, which reads the recorded phase with its neighbours.
  [[nodiscard]] const BlockWork& reader_of(int zone) const;

  void run(const DeviceBuffers& buffers, Team& team) const;
  void run(const DeviceBuffers& buffers, cuda::Stream stream) const;

 private:
  /// With a stream on a GPU, and with none on a core.
  template <class... Stream>
  void run_zone(int zone, const DeviceBuffers& buffers, Stream... stream) const;
};

class FrameCodelet final : public Codelet<FrameJob> {
 public:
  FrameCodelet(Runtime& runtime, Pending& pending, const std::string& variant)
      : Codelet(runtime, pending, "frame", variant) {}

  void submit(const FrameJob& job, const Hints& hints);
};

}  // namespace starquake
