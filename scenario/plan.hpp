#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/machine.hpp"

namespace starquake {

inline constexpr std::string_view kResidentScheduler = "resident";

/// Consecutive x planes, cut into slabs of one thickness. The last slab takes what is left.
struct Band {
  int planes = 0;
  int thickness = 0;
};

/// The cut of the grid among ranks: along x and y, a band for each row of ranks. Neighbours thus
/// have the same blocks along their border. Ranks are numbered along y first.
struct Division {
  std::array<std::vector<Band>, 2> bands;  // none for a process on its own
  int rank = 0;

  [[nodiscard]] bool is_shared() const { return !bands[0].empty(); }
  [[nodiscard]] int rows(int axis) const { return static_cast<int>(bands[axis].size()); }
  [[nodiscard]] int row_of(int axis, int of_rank) const {
    return axis == 0 ? of_rank / rows(1) : of_rank % rows(1);
  }
  /// The first plane of a row of ranks.
  [[nodiscard]] int begin(int axis, int row) const {
    int plane = 0;
    for (int before = 0; before < row; ++before) plane += bands[axis][before].planes;
    return plane;
  }
};

/// Each device's contiguous share of the rows of blocks along an axis.
struct Shares {
  int axis = 0;
  std::vector<int> ends;  // of each GPU's rows and then of the cores'; each begins at the last end

  [[nodiscard]] int begin(std::size_t device) const { return device == 0 ? 0 : ends[device - 1]; }
  [[nodiscard]] int rows(std::size_t device) const { return ends[device] - begin(device); }
};

/// What the planner expects a step of each row to cost on each device.
struct RowCosts {
  struct Row {
    double columns = 0;
    double bytes = 0;
  };
  struct Device {
    std::vector<double> seconds;  // by row, on one worker
    int workers = 1;
    double capacity_bytes = HUGE_VAL;
  };

  std::vector<Row> rows;
  int blocks_per_row = 1;
  std::vector<Device> devices;  // each GPU, and then the cores
  double border_seconds = 0;    // that a device pays for each border with another
  double bus_bytes_per_second = 0;
};

struct Tracing {
  std::string folder;
  double buffer_bytes = 0;  // FxT takes two, and holds up the run to write out a full one
};

/// How a scenario, or one rank's part of it, is run. Nothing here changes its results.
struct Plan {
  std::array<int, 2> block_size{};  // of the largest block
  std::vector<Band> bands;          // along x; none if all slabs have that size
  int halo_width = 2;               // the planes beyond a block that its updates read
  Division division;
  Shares shares;
  std::optional<RowCosts> row_costs;  // if the shares can change during the run
  std::string scheduler;
  int cpus = 0;
  int gpus = 0;
  int first_processor = 0;  // of those workers, where StarPU has more
  int streams_per_gpu = 1;
  bool one_block_on_gpu = false;  // and no core ever takes it
  /// Its number, if other simulations use StarPU at the same time. A trace shows it as one block.
  std::optional<std::int64_t> among_others;
  bool built_on_gpu = false;  // its one block, which then has no copy on the host
  bool halo_tasks = false;    // otherwise the updates pack their own faces

  int wavefront = 0;    // steps that a block advances while it is in fast memory
  int fused_steps = 0;  // steps that one task takes through a block's core; 0 for a single phase
  int tile_width = 0;   // columns along y that a core sweeps along x at a time
  /// Out of core, the columns that advance together. They are a whole number of blocks.
  std::optional<std::array<int, 2>> window;
  /// Out of core with blocks too large for that: StarPU evicts from the GPUs as tasks need room.
  bool on_demand = false;

  double memory_bytes = 0;           // of the whole problem
  double host_bytes = 0;             // of that, what the host holds at most
  double gpu_bytes = 0;              // and what the fullest GPU does
  std::optional<double> gpu_memory;  // the user's caps
  std::optional<double> host_memory;
  /// What blocks may take of the host's memory, if it cannot hold them all.
  std::optional<double> host_block_bytes;
  /// What they may take of a GPU, if its memory is the host's.
  std::optional<double> gpu_block_bytes;
  double scratch_bytes = 0;

  bool saved_models = true;  // start from the performance models of earlier runs
  bool calibrate = false;
  std::string tuning;  // the file that its settings come from, if any
  double predicted_seconds = 0;
  std::optional<Tracing> tracing;

  /// What it takes of the host's memory, a GPU's share included if the two have one.
  [[nodiscard]] double ram_bytes() const { return host_bytes + (gpu_block_bytes ? gpu_bytes : 0); }
  /// The steps that every block takes before any takes the next.
  [[nodiscard]] int pass_steps() const { return wavefront > 1 ? wavefront : 1; }
  /// Whether a block's columns can be at different steps when a receiver is due.
  [[nodiscard]] bool probes_by_column() const {
    return (fused_steps > 1 && !one_block_on_gpu) || window.has_value();
  }
  /// Pinning memory, and freeing it, would hold up the kernels of other simulations.
  [[nodiscard]] bool pins_memory() const { return gpus > 0 && !among_others; }
  [[nodiscard]] bool is_out_of_core() const { return window || on_demand; }
  [[nodiscard]] bool is_resident() const { return scheduler == kResidentScheduler; }
  /// Whether the scheduler can give one task to several cores.
  [[nodiscard]] bool shares_tasks() const { return scheduler == "peager" || scheduler == "pheft"; }
};

/// The planes along the shares' axis that a device owns at the start.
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
};

inline int sum_of(const std::vector<RankShare>& ranks, int RankShare::*member) {
  int sum = 0;
  for (const RankShare& share : ranks) sum += share.*member;
  return sum;
}

/// What is known of a run before it starts.
struct RunSetup {
  std::array<int, 3> grid{};
  std::int64_t blocks = 0;
  int steps = 0;
  int first_step = 0;  // not 0 if it resumes
  double time_step = 0;
  int operations_per_update = 0;
  bool is_elastic = true;  // as the machine's rates are
  Plan plan;
  std::vector<Region> regions;  // of the devices that have a share
  Machine machine;
  /// Empty for a process on its own. Otherwise the plan, the regions and the machine are this
  /// rank's, but the blocks, the plan's memory_bytes and its predicted_seconds are the job's.
  std::vector<RankShare> ranks;

  // Of the whole job.
  [[nodiscard]] int cpus() const {
    return ranks.empty() ? plan.cpus : sum_of(ranks, &RankShare::cpus);
  }
  [[nodiscard]] int gpus() const {
    return ranks.empty() ? plan.gpus : sum_of(ranks, &RankShare::gpus);
  }
  [[nodiscard]] int nodes() const {
    int count = 0;
    for (int rank = 0; rank < std::ssize(ranks); ++rank) count += ranks[rank].node == rank ? 1 : 0;
    return std::max(1, count);
  }
  [[nodiscard]] double points() const { return 1.0 * grid[0] * grid[1] * grid[2]; }
  [[nodiscard]] double updates() const { return points() * (steps - first_step); }
};

}  // namespace starquake
