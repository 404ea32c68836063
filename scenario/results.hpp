#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "scenario/plan.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

struct TaskCount {
  std::int64_t cpu = 0;
  std::int64_t cuda = 0;
};

/// The use of the machine. Memories are named "host", "disk", "cuda0" and so on.
struct Usage {
  struct Worker {
    std::string name;
    double busy_seconds = 0;
  };
  struct Transfer {
    std::string from;
    std::string to;
    double bytes = 0;
  };

  std::vector<Worker> workers;
  std::vector<Transfer> transfers;
  std::map<std::string, double> peak_bytes;  // since the start, set-up included
  double disk_seconds = 0;                   // in reads and writes
};

struct Results {
  double seconds = 0;  // the time loop alone, as are the tasks and the usage
  std::map<std::string, TaskCount> tasks;
  Usage usage;
  int rebalances = 0;
  /// The time that each GPU, and then the cores, took over the planned time; 0 where unknown.
  std::vector<double> slowness;
  std::uint64_t checksum = 0;
  std::vector<Seismogram> seismograms;

  [[nodiscard]] double updates_per_second(const RunSetup& setup) const {
    return setup.points() * setup.steps / seconds;
  }
};

}  // namespace starquake
