#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "codelets/block_phase.hpp"
#include "codelets/codelet.hpp"
#include "codelets/visit.hpp"

namespace starquake {

/// Where a task writes what it measures of the first phase.
struct Recording {
  const Buffer* buffer = nullptr;  // null for no measurement
  std::size_t readings_at = 0;     // of the task's first step; those of later steps follow
  bool measures = false;           // also write the Measures, at the buffer's start
};

/// Where a task puts a snapshot. The phase that differentiates the first takes it.
struct Exposure {
  const Buffer* frame = nullptr;  // null for none
  int step = 0;
  const std::vector<ViewPart>* views = nullptr;
};

struct UpdateJob {
  static constexpr int kMaxPhases = 2;

  Visit visit;
  int tile_width;
  bool probes_by_column;
  int phases;                                // in a step
  std::array<Binding, kMaxPhases> bindings;  // by phase; only those that it uses
  Recording recording;
  int record_slot;
  Exposure exposure;
  int frame_slot;

  void run(const DeviceBuffers& buffers, Team& team) const;
  void run(const DeviceBuffers& buffers, cuda::Stream stream) const;

  /// Calls body(phase, pass) for each rectangle of the visit, in order.
  template <class Body>
  void for_each_pass(const DeviceBuffers& buffers, const Body& body) const;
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
