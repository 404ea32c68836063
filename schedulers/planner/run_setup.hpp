#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/machine.hpp"
#include "schedulers/planner/plan.hpp"

namespace starquake {

/// The planes along the shares' axis that a device owns at the start. They are the first zone's,
/// like those of a RankShare.
struct Region {
  std::string device;  // "cuda0" and so on, or "cpu"
  int begin = 0;
  int end = 0;
};

/// What one of several ranks does.
struct RankShare {
  Machine machine;
  int node = 0;                // the first rank on its computer
  std::array<int, 2> begin{};  // of its columns
  std::array<int, 2> end{};
  std::array<int, 2> block_size{};
  std::int64_t blocks = 0;
  int cpus = 0;
  int gpus = 0;
  bool out_of_core = false;
  double memory_bytes = 0;
  double predicted_seconds = 0;

  void serialize(auto& archive) {
    archive(machine, node, begin, end, block_size, blocks, cpus, gpus, out_of_core, memory_bytes,
            predicted_seconds);
  }
};

inline int sum_of(const std::vector<RankShare>& ranks, int RankShare::*member) {
  int sum = 0;
  for (const RankShare& share : ranks) sum += share.*member;
  return sum;
}

/// What is known of a run before it starts.
struct RunSetup {
  std::array<int, 3> grid{};  // as Workload has it
  int widest_ratio = 1;
  double points = 0;  // of all zones
  std::int64_t blocks = 0;
  int steps = 0;
  int first_step = 0;  // not 0 if it resumes
  double time_step = 0;
  int turns = 1;  // of a step
  int operations_per_update = 0;
  bool is_like_calibration =
      true;  // of the default physics on a uniform grid, as the machine's rates are
  Plan plan;
  std::vector<Region> regions;  // of the devices that have a share
  Machine machine;
  /// Empty for a process on its own. Otherwise the plan, the regions and the machine are this
  /// rank's, but the blocks, the predicted memory_bytes and seconds are the job's.
  std::vector<RankShare> ranks;

  /// Of this rank's RAM, beside the grid. It may be negative.
  [[nodiscard]] double spare_host_bytes() const {
    return plan.host_memory.value_or(machine.memory_bytes) - plan.ram_bytes();
  }

  // Of the whole job.
  [[nodiscard]] int cpus() const {
    return ranks.empty() ? plan.runtime.cpus : sum_of(ranks, &RankShare::cpus);
  }
  [[nodiscard]] int gpus() const {
    return ranks.empty() ? plan.runtime.gpus : sum_of(ranks, &RankShare::gpus);
  }
  [[nodiscard]] int nodes() const {
    int count = 0;
    for (int rank = 0; rank < std::ssize(ranks); ++rank) count += ranks[rank].node == rank ? 1 : 0;
    return std::max(1, count);
  }
  /// An edge or a size of the plan along x or y, in the first zone's columns.
  [[nodiscard]] int columns(int axis, int planned) const {
    return std::min(planned * widest_ratio, (grid[axis] - 1) * widest_ratio + 1);
  }
  [[nodiscard]] std::array<int, 2> columns(const std::array<int, 2>& planned) const {
    return {columns(0, planned[0]), columns(1, planned[1])};
  }
  [[nodiscard]] double updates() const { return points * (steps - first_step); }
};

}  // namespace starquake
