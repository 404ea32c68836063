#pragma once

#include "scenario/scenario.hpp"
#include "solver/recorder.hpp"

namespace starquake {

/// Tells from the peaks, in the order of their steps, when a run has gone wrong.
class Watchdog {
 public:
  /// The scenario must outlive it.
  explicit Watchdog(const Scenario& scenario);

  /// The largest peak while the sources acted.
  [[nodiscard]] float driven_peak() const { return driven_peak_; }
  void resume(int step, float driven_peak) {
    last_sound_step_ = step;
    driven_peak_ = driven_peak;
  }

  /// Throws RunError if the peak is not finite, or far above all that the sources produced.
  void check(const Peak& peak);

 private:
  const Scenario& scenario_;
  double sources_end_ = 0;
  int last_sound_step_ = 0;
  float driven_peak_ = 0;
};

}  // namespace starquake
