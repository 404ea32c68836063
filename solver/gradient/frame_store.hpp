#pragma once

#include <memory>
#include <vector>

#include "codelets/frame_task.hpp"
#include "schedulers/planner/replay.hpp"
#include "solver/gradient/frame_times.hpp"
#include "solver/simulation.hpp"

namespace starquake {

using Adjoints = std::vector<std::unique_ptr<Adjoint>>;  // by zone

/// The frames of one segment and the sums, with the jobs that fill them. It must outlive both runs.
class FrameStore {
 public:
  /// The frames hold the field times that factor.
  FrameStore(const FrameTimes& times, const Replay& replay, double factor)
      : times_(times), replay_(replay), factor_(static_cast<float>(factor)) {}

  /// Once the forward run has its blocks.
  void allocate(const BlockStore& blocks, const Adjoints& adjoints, int recorded, const Plan& plan);
  [[nodiscard]] const BlockFrames& of(std::int64_t block) const { return blocks_[block]; }

  /// The forward run takes the frames from this one on, in place of any others.
  void take_from(int frame) { first_taken_ = frame; }
  void take_none() { first_taken_ = kMaxSteps; }
  /// When the adjoint run has ended.
  void drop_frames();

  [[nodiscard]] GradientRole forward_role();
  /// It lacks the forward run and the placement.
  [[nodiscard]] GradientRole adjoint_role();

 private:
  /// At a forward step; -1 for none.
  [[nodiscard]] int frame_at(int step) const;
  const Buffer& buffer(std::int64_t block, int frame);

  FrameTimes times_;
  Replay replay_;
  float factor_;
  int first_taken_ = kMaxSteps;
  std::unique_ptr<HostMemory> memory_;  // null unless the buffers have their homes on the host
  std::vector<BlockFrames> blocks_;
};

}  // namespace starquake
