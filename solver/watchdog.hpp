#pragma once

#include "scenario/scenario.hpp"
#include "solver/recorder.hpp"

namespace starquake {

/// Tells from the peaks, in the order of their steps, when a run has gone wrong.
class Watchdog {
 public:
  explicit Watchdog(const Scenario& scenario);

  /// Throws RunError if the peak is not finite, or far above all that the sources produced.
  void check(const Peak& peak);

 private:
  double time_step_;
  double sources_end_ = 0;
  int last_sound_step_ = 0;
  float driven_peak_ = 0;
};

}  // namespace starquake
