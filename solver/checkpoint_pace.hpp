#pragma once

#include <cmath>
#include <functional>

namespace starquake {

/// When a case without [checkpoint] writes one: often enough that a kill costs a small part of the
/// run, and seldom enough that writing takes less than 2% of it. Times are seconds of the run.
class CheckpointPace {
 public:
  /// `predict` gives the cost of the first. It is called once the run has proved long, and again
  /// whenever its length has doubled, since the disk may have been busy.
  [[nodiscard]] bool is_due(double now, const std::function<double()>& predict);
  /// For every checkpoint, whatever its cause.
  void note_written(double begun, double ended);
  /// For one that was due, and was not written.
  void note_skipped(double now) { last_ = now; }

 private:
  double last_ = 0;
  double cost_ = HUGE_VAL;
  double next_prediction_ = 0;
};

}  // namespace starquake
