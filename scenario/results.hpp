#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "scenario/seismogram.hpp"

namespace starquake {

struct GpuInfo {
  std::string name;
  double memory_bytes = 0;
  int multiprocessors = 0;
};

/// The part of a computer that this process may use.
struct Machine {
  std::string host;
  std::string cpu;
  int cores = 1;
  int numa_nodes = 1;
  std::array<double, 3> cache_bytes{};  // one instance each of L1 data, L2 and L3; 0 if unknown
  double memory_bytes = 0;
  std::vector<GpuInfo> gpus;
  std::string why_no_gpu;
};

/// How a scenario is run. Nothing here changes its results.
struct Plan {
  std::array<int, 2> block_size{};
  std::string scheduler;
  int cpus = 0;
  int gpus = 0;
  bool halo_tasks = false;  // otherwise the updates pack their own faces
  int wavefront = 0;        // 1: a block takes a whole step in one pass over memory
  int tile_width = 0;       // columns along y that a core sweeps along x at a time
  int streams_per_gpu = 1;
  bool stays_on_gpu = false;  // one GPU holds and computes everything
  bool saved_models = true;   // start from the performance models of earlier runs
  bool calibrate = false;
  double memory_bytes = 0;
};

/// What is known of a run before it starts.
struct RunSetup {
  std::array<int, 3> grid{};
  std::int64_t blocks = 0;
  int steps = 0;
  double time_step = 0;
  Plan plan;
  Machine machine;

  [[nodiscard]] double points() const { return 1.0 * grid[0] * grid[1] * grid[2]; }
};

struct TaskCount {
  std::int64_t cpu = 0;
  std::int64_t cuda = 0;
};

struct Results {
  double seconds = 0;  // the time loop alone
  std::map<std::string, TaskCount> tasks;
  std::uint64_t checksum = 0;
  std::vector<Seismogram> seismograms;

  [[nodiscard]] double updates_per_second(const RunSetup& setup) const {
    return setup.points() * setup.steps / seconds;
  }
};

}  // namespace starquake
