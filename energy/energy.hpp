#pragma once

#include <optional>
#include <string>
#include <vector>

namespace starquake {

struct MeterInfo {
  std::string name;      // "nvml:cuda0", "rapl:package-0", "ina3221:VDD_IN"
  std::string covers;    // "gpu", "cpu", "dram", or "board" for all of a Jetson module
  bool sampled = false;  // it gives power, and not a running total

  void serialize(auto& archive) { archive(name, covers, sampled); }
};

/// What the time loop took.
struct Energy {
  struct Reading {
    MeterInfo meter;
    std::optional<double> joules;

    void serialize(auto& archive) { archive(meter, joules); }
  };

  std::optional<double> joules;  // nothing unless it is assumed, or every meter gave a reading
  std::optional<double> assumed_watts;
  bool too_short = false;  // for one of the meters
  std::vector<Reading> readings;
  std::string note;  // what the joules cover, or why there are none

  [[nodiscard]] bool is_measured() const { return joules && !assumed_watts; }

  /// Takes a stated power, unless the energy was measured.
  void assume(double watts, double seconds) {
    if (joules) return;
    joules = watts * seconds;
    assumed_watts = watts;
    note = "Assumed from --assume-watts, not measured. " + note;
  }

  void serialize(auto& archive) { archive(joules, assumed_watts, too_short, readings, note); }
};

/// What follows from a run's joules.
struct Efficiency {
  double joules;
  double watts;
  double energy_delay;  // J s
  double updates_per_joule;
  double gflops_per_watt;
};

inline std::optional<Efficiency> efficiency_of(std::optional<double> joules, double seconds,
                                               double updates, int operations_per_update) {
  if (!joules) return std::nullopt;
  return {{*joules, *joules / seconds, *joules * seconds, updates / *joules,
           1e-9 * operations_per_update * updates / *joules}};
}

}  // namespace starquake
