#pragma once

#include <span>
#include <vector>

#include "codelets/block_phase.hpp"
#include "codelets/codelet.hpp"
#include "codelets/visit.hpp"

namespace starquake {

/// Where a task writes what it measures of the recorded phase.
struct Recording {
  const Buffer* buffer = nullptr;  // null for no measurement
  std::size_t readings_at = 0;     // of the task's first step; those of later steps follow
  bool measures = false;           // also write the Measures, at the buffer's start
  int phase = 0;
};

/// Where a task puts a snapshot.
struct Exposure {
  const Buffer* frame = nullptr;  // null for none
  int step = 0;
  int phase = 0;  // that takes it
  const std::vector<ViewPart>* views = nullptr;
};

struct UpdateJob {
  Visit visit;
  int tile_width;
  bool probes_by_column;
  const BlockPhase* block;
  int phases;  // that it has
  Recording recording;
  Exposure exposure;

  void run(const DeviceBuffers& buffers, Team& team) const;
  void run(const DeviceBuffers& buffers, cuda::Stream stream) const;

 private:
  /// The nth from the visit's own.
  [[nodiscard]] const BlockPhase& phase(int n) const { return block[(visit.phase + n) % phases]; }
  [[nodiscard]] int last_step() const {
    return visit.step + (visit.part == Part::fused ? (visit.phase + visit.depth - 1) / phases : 0);
  }
  /// One for each rectangle of the visit, in order.
  [[nodiscard]] std::vector<cpu::Pass> passes(const DeviceBuffers& buffers, KeptInputs& kept) const;
};

/// Adds the sources, advances the fields and reads the receivers, all on one device.
class UpdateCodelet final : public Codelet<UpdateJob> {
 public:
  struct Options {
    bool parallel;  // several cores may share a task
    bool packs_faces;
    bool probes_by_column;
    int tile_width;
  };

  UpdateCodelet(Runtime& runtime, Pending& pending, const Phase& phase, Part part,
                const Options& options);

  /// `block` holds the visited block's phases.
  void submit(const Visit& visit, std::span<const BlockPhase> block, const Recording& recording,
              const Exposure& exposure, const Hints& hints);

 private:
  Options options_;
};

}  // namespace starquake
