#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "scenario/energy.hpp"
#include "scenario/plan.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

struct TaskCount {
  std::int64_t cpu = 0;
  std::int64_t cuda = 0;
};

/// In a job of several ranks, workers, memories and meters have names like "cuda0@3".
inline std::string on_rank(const std::string& name, int rank) {
  return name + "@" + std::to_string(rank);
}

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

/// What the numbers in a trace stand for.
struct TraceKey {
  std::vector<std::string> workers;       // by StarPU's number; a GPU's streams have one name
  std::vector<std::string> memories;      // likewise
  std::array<std::vector<int>, 2> edges;  // where the rows of blocks begin, and the last ends
  /// With several ranks, where each one's workers and memories begin in those lists.
  std::vector<std::array<int, 2>> ranks;
};

/// The peak lengths of the horizontal motion at the top nodes of the domain, as [x][y].
struct PeakMotion {
  std::vector<float> velocity;
  std::vector<float> acceleration;
  std::vector<float> displacement;
};

struct Results {
  double seconds = 0;             // the time loop alone, as are the energy, the tasks and the usage
  double checkpoint_seconds = 0;  // of those
  Energy energy;
  std::map<std::string, TaskCount> tasks;
  Usage usage;
  TraceKey trace_key;
  int rebalances = 0;
  /// The time that each GPU, and then the cores, took over the planned time; 0 where unknown.
  std::vector<double> slowness;
  std::uint64_t checksum = 0;
  std::vector<Seismogram> seismograms;
  PeakMotion peak_motion;  // empty unless the scenario asks for it

  [[nodiscard]] double updates_per_second(const RunSetup& setup) const {
    return setup.updates() / seconds;
  }
  [[nodiscard]] std::optional<Efficiency> efficiency(const RunSetup& setup) const {
    return efficiency_of(energy.joules, seconds, setup.updates(), setup.operations_per_update);
  }
};

}  // namespace starquake
