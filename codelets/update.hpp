#pragma once

#include <string>
#include <vector>

#include "codelets/block_work.hpp"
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
  int phase = 0;                                 // that takes it
  const std::vector<ViewPart>* views = nullptr;  // for each zone
};

struct UpdateJob {
  Visit visit;
  int tile_width;
  bool probes_by_column;
  const BlockData* block;
  Recording recording;
  Exposure exposure;

  void run(const DeviceBuffers& buffers, Team& team) const;
  void run(const DeviceBuffers& buffers, cuda::Stream stream) const;

 private:
  [[nodiscard]] int turns() const { return static_cast<int>(block->turns.size()); }
  [[nodiscard]] int last_step() const {
    return visit.step + (visit.part == Part::fused ? (visit.turn + visit.depth - 1) / turns() : 0);
  }
  /// Calls body(work, pass) for each rectangle of the visit and each work of its turn, in order.
  template <class Body>
  void for_each_pass(const DeviceBuffers& buffers, KeptInputs& kept, const Body& body) const;
  /// Calls body(update, weight of its energy) for each zone's recorded phase.
  template <class Body>
  void for_each_measured(const DeviceBuffers& buffers, const Body& body) const;
};

/// Adds the sources, advances the fields and reads the receivers, all on one device.
class UpdateCodelet final : public Codelet<UpdateJob> {
 public:
  struct Options {
    bool parallel;  // several cores may share a task
    bool packs_faces;
    bool probes_by_column;
    int tile_width;  // in the first zone's columns
  };

  UpdateCodelet(Runtime& runtime, Pending& pending, const std::string& name,
                const std::string& variant, Part part, const Options& options);

  void submit(const Visit& visit, const BlockData& block, const Recording& recording,
              const Exposure& exposure, const Hints& hints);

 private:
  Options options_;
};

}  // namespace starquake
