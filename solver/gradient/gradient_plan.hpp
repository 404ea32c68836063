#pragma once

#include "schedulers/planner/lanes.hpp"
#include "schedulers/planner/replay.hpp"
#include "schedulers/planner/run_setup.hpp"
#include "solver/gradient/frame_times.hpp"

namespace starquake {

/// What one shot's gradient takes.
class GradientLoad {
 public:
  /// The scenario's equation must have an adjoint.
  GradientLoad(const Scenario& scenario, const Options& request);

  [[nodiscard]] const FrameTimes& times() const { return times_; }
  /// That of both runs and the sums, with room for a few frames and checkpoints.
  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] double frame_bytes() const { return frame_bytes_; }
  /// What all frames would take.
  [[nodiscard]] double wanted_bytes() const { return times_.frames() * frame_bytes_; }

  /// For a plan of that workload in a lane.
  [[nodiscard]] Replay replay(const Plan& plan, const Lane& lane) const;

 private:
  FrameTimes times_;
  Workload workload_;
  double frame_bytes_ = 0;
  double checkpoint_bytes_ = 0;
  double reserved_bytes_ = 0;
};

}  // namespace starquake
