#pragma once

#include <chrono>
#include <thread>
#include <vector>

#include "energy/meter.hpp"
#include "runtime/machine.hpp"

namespace starquake {

/// Those of the host, and of the machine's GPUs with these numbers. STARQUAKE_SYSFS stands for
/// /sys.
Meters find_meters(const Machine& machine, const std::vector<int>& gpus);

/// The seconds that a stretch must last for all of them.
double shortest_metering(const Meters& meters);

/// One meter's readings, added up.
class Tally {
 public:
  explicit Tally(Meter meter) : meter_(std::move(meter)) {}

  [[nodiscard]] const Meter& meter() const { return meter_; }
  /// Reads the meter at that time, in seconds. After a failure it reads no more.
  void read(double time);
  [[nodiscard]] double joules() const { return joules_; }
  /// Empty unless a reading has failed.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  struct Sample {
    double time;
    double value;
  };

  Meter meter_;
  std::optional<Sample> last_;
  double joules_ = 0;
  std::string failure_;
};

/// The energy of a stretch of that many seconds.
Energy add_up(const std::vector<Tally>& tallies, const std::vector<std::string>& hints,
              double seconds);

/// Follows meters from its construction on.
class Metering {
 public:
  explicit Metering(const Meters& meters);

  /// `seconds` is how long the work took.
  Energy finish(double seconds);

 private:
  void read(bool all);
  void follow(const std::stop_token& stop);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<Tally> tallies_;
  std::vector<std::string> hints_;
  std::jthread thread_;
};

}  // namespace starquake
