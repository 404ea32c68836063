#pragma once

#include <cmath>

#include "scenario/scenario.hpp"
#include "solver/recorder.hpp"
#include "store/checkpoints/checkpoint_file.hpp"

namespace starquake {

/// Tells from the measurements, in the order of their steps, when a run has gone wrong.
///
/// Once the sources have ended, the waves' energy can only fall. What is measured is one of its two
/// parts, which swings between nothing and all of it. So the bound on it is the most that it
/// reached in an earlier stretch of time, long enough to hold the slowest swing.
class Watchdog {
 public:
  /// The scenario must outlive it.
  Watchdog(const Scenario& scenario, const Equation& equation);

  [[nodiscard]] const EnergyBounds& bounds() const { return bounds_; }
  void resume(int step, const EnergyBounds& bounds);
  /// From now on the energy may grow, as it does in a run that is driven to its end or goes back.
  void allow_growth() { sources_end_ = HUGE_VAL; }

  /// Throws RunError if a field is not finite, or the energy has grown.
  void check(const StepMeasures& now);

 private:
  const Scenario& scenario_;
  double sources_end_ = 0;  // these two in steps
  double slowest_swing_;
  int last_sound_step_ = 0;
  EnergyBounds bounds_;
  int stretch_begin_ = 0;
  double most_in_stretch_ = 0;
};

}  // namespace starquake
