#pragma once

#include <chrono>
#include <string>

#include "api/include/starquake.hpp"
#include "schedulers/planner/run_setup.hpp"

namespace starquake {

/// Rate, time left and peak value on standard error: a bar on a terminal, and otherwise a plain
/// line for every tenth of the run or every minute.
class ProgressMeter {
 public:
  /// `unit` follows the peak.
  ProgressMeter(const RunSetup& setup, const char* unit);
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;
  ~ProgressMeter();

  void show(const Status& progress);

 private:
  using Clock = std::chrono::steady_clock;

  const char* unit_;
  double points_;
  int first_step_;
  int steps_;
  bool on_terminal_;
  bool bar_is_drawn_ = false;
  int tenths_shown_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

/// A line for standard error, which takes the place of the bar if there is one.
void note_beside_progress(const std::string& line);

}  // namespace starquake
