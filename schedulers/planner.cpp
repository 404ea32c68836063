#include "schedulers/planner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "support/sizes.hpp"

namespace starquake {
namespace {

using BlockSize = std::array<int, 2>;

/// StarPU takes this share of a GPU's memory.
constexpr double kUsableGpuMemory = 0.9;
/// A task's fixed cost on a core, in updates.
constexpr double kTaskCost = 3'000;

double points_of(const std::array<int, 3>& grid) { return 1.0 * grid[0] * grid[1] * grid[2]; }

/// How many of the machine's GPUs it takes to hold `bytes`; 0 if all of them do not.
int gpus_to_hold(double bytes, const Machine& machine) {
  for (std::size_t n = 0; n < machine.gpus.size(); ++n) {
    bytes -= kUsableGpuMemory * machine.gpus[n].memory_bytes;
    if (bytes <= 0) return static_cast<int>(n + 1);
  }
  return 0;
}

/// The blocks that `workers` cores get through soonest, by a model of their faces, their tasks and
/// the wait for a last block that is late.
BlockSize blocks_for_cores(const std::array<int, 3>& grid, int workers) {
  constexpr double kFaceCost = 1.5;  // of a column in a face, beyond that of any column
  constexpr double kLateness = 0.15;
  BlockSize best{grid[0], grid[1]};
  double least = HUGE_VAL;
  const int most = 4 * workers;
  for (int along_x = 1; along_x <= std::min(most, grid[0]); ++along_x) {
    for (int along_y = 1; along_y <= std::min(most / along_x, grid[1]); ++along_y) {
      const BlockSize size{divide_up(grid[0], along_x), divide_up(grid[1], along_y)};
      const int blocks = divide_up(grid[0], size[0]) * divide_up(grid[1], size[1]);
      const double face_columns =
          2.0 * (std::min(along_x - 1, 2) * size[1] + std::min(along_y - 1, 2) * size[0]);
      const double cost =
          (1.0 * size[0] * size[1] + kFaceCost * face_columns) * grid[2] + kTaskCost;
      const double time = cost * (divide_up(blocks, workers) + (workers > 1 ? kLateness : 0));
      if (time <= least) {  // of equals, the one with more slabs, whose faces are contiguous
        least = time;
        best = size;
      }
    }
  }
  return best;
}

/// A GPU wants blocks of millions of points: one alone if nothing shares the work, and otherwise
/// slabs, small enough that a few fit in its memory.
BlockSize blocks_for_gpus(const std::array<int, 3>& grid, const Plan& plan, double bytes,
                          double gpu_bytes) {
  constexpr double kPointsPerSharedBlock = 4e6;
  double slabs = plan.gpus == 1 ? 1 : 4 * plan.gpus;
  if (plan.cpus > 0) {
    slabs = std::max(slabs, std::clamp(points_of(grid) / kPointsPerSharedBlock, 4.0, 16.0));
  }
  if (bytes > gpu_bytes) slabs = std::max(slabs, 8 * bytes / gpu_bytes);
  return {static_cast<int>(std::ceil(grid[0] / std::ceil(slabs))), grid[1]};
}

/// A fused sweep has about 48 arrays of each column in use, and should keep them in cache: in L2,
/// or in a core's share of AMD's L3, which is fast enough for the longer rows to pay.
int tile_width_for(int depth_points, const Machine& machine) {
  constexpr double kCoresPerAmdL3 = 8;
  double cache = machine.cache_bytes[1] > 0 ? machine.cache_bytes[1] : 512 << 10;
  if (machine.cpu.starts_with("AMD")) {
    cache = std::max(cache, machine.cache_bytes[2] / kCoresPerAmdL3);
  }
  return std::max(12, static_cast<int>(0.8 * cache / (48.0 * sizeof(float) * depth_points)));
}

int default_gpus(double bytes, const Machine& machine, const Request& request, Warnings& warnings) {
  const int needed = gpus_to_hold(bytes, machine);
  if (needed > 0 || machine.gpus.empty()) return needed;
  if (request.cpus == 0) return static_cast<int>(machine.gpus.size());
  warnings.push_back(
      fmt::format("the grid needs {}, which is more than the GPU memory holds, so "
                  "the cores do the work.",
                  format_bytes(bytes)));
  return 0;
}

}  // namespace

std::vector<std::string_view> scheduler_names() {
  return {"eager", "prio",  "random", "ws",     "lws",  "dm",
          "dmda",  "dmdar", "dmdas",  "peager", "pheft"};
}

Plan make_plan(const Workload& workload, const Machine& machine, const Request& request,
               Warnings& warnings) {
  const std::array<int, 3>& grid = workload.grid;
  BlockSize size = request.block_size.value_or(BlockSize{grid[0], grid[1]});
  size = {std::min(size[0], grid[0]), std::min(size[1], grid[1])};
  const double bytes = workload.memory(size);

  Plan plan{.saved_models = request.saved_models, .calibrate = request.calibrate};
  plan.gpus = request.gpus ? *request.gpus : default_gpus(bytes, machine, request, warnings);
  // Under a stock scheduler, cores beside a GPU mostly hold it up.
  plan.cpus = request.cpus.value_or(plan.gpus > 0 ? 0 : machine.cores);
  if (plan.cpus + plan.gpus == 0) {
    throw InputError(
        "with no CPU worker and no GPU, nothing would compute. Raise --cpus or --gpus.");
  }
  if (plan.cpus > 0 && plan.cpus + plan.gpus > machine.cores) {
    warnings.push_back(fmt::format("{} threads will share {} cores, which slows the run.",
                                   plan.cpus + plan.gpus, machine.cores));
  }

  const double gpu_bytes =
      machine.gpus.empty() ? HUGE_VAL : kUsableGpuMemory * machine.gpus.front().memory_bytes;
  if (!request.block_size) {
    size = plan.gpus > 0 ? blocks_for_gpus(grid, plan, bytes, gpu_bytes)
                         : blocks_for_cores(grid, plan.cpus);
  }
  const double blocks = 1.0 * divide_up(grid[0], size[0]) * divide_up(grid[1], size[1]);
  if (!request.cpus && plan.cpus > blocks) plan.cpus = static_cast<int>(blocks);  // idle ones spin

  plan.block_size = size;
  plan.memory_bytes = workload.memory(size);
  plan.scheduler = request.scheduler.value_or(plan.gpus > 0 ? "dmdar" : "lws");
  plan.halo_tasks = request.halo_tasks.value_or(false);
  plan.wavefront = request.wavefront.value_or(plan.gpus > 0 ? 0 : 1);
  plan.tile_width = tile_width_for(grid[2], machine);
  plan.streams_per_gpu = blocks > 1 ? 2 : 1;
  plan.stays_on_gpu = plan.gpus == 1 && plan.cpus == 0 && plan.memory_bytes <= gpu_bytes;
  if (plan.gpus > 0 && plan.memory_bytes > plan.gpus * gpu_bytes) {
    warnings.push_back(
        fmt::format("the grid needs {}, which is more than the GPU memory holds, so "
                    "blocks will cross the bus in every step. --gpus 0 may be faster.",
                    format_bytes(plan.memory_bytes)));
  }
  return plan;
}

Warnings find_shortages(const RunSetup& setup, const Place& grid_place) {
  const Plan& plan = setup.plan;
  const Machine& machine = setup.machine;
  Warnings shortages;
  if (plan.memory_bytes > machine.memory_bytes) {
    shortages.push_back(grid_place.describe(fmt::format(
        "the grid of {} points needs {} of memory with its seismograms, but this machine has {}. "
        "Use a smaller domain or a wider spacing.",
        fmt::join(setup.grid, " x "), format_bytes(plan.memory_bytes),
        format_bytes(machine.memory_bytes))));
  }
  if (plan.gpus > std::ssize(machine.gpus)) {
    shortages.push_back(
        machine.gpus.empty()
            ? fmt::format("--gpus {}: there is no GPU to use ({}). Leave the flag out, and "
                          "STARPU_NCUDA unset, to run on the cores.",
                          plan.gpus, machine.why_no_gpu)
            : fmt::format("--gpus {}: this machine has only {}.", plan.gpus, machine.gpus.size()));
  } else if (plan.gpus > 0) {
    const double held = kUsableGpuMemory * machine.gpus.front().memory_bytes;
    const double block = plan.memory_bytes * plan.block_size[0] * plan.block_size[1] /
                         (1.0 * setup.grid[0] * setup.grid[1]);
    // Each stream holds the blocks of a running task and of the next.
    if (std::min(plan.memory_bytes, 2 * plan.streams_per_gpu * block) > held) {
      shortages.push_back(
          fmt::format("a block takes {}, which is too much for a GPU that offers "
                      "{}. Use a smaller --block-size.",
                      format_bytes(block), format_bytes(held)));
    }
  }
  return shortages;
}

}  // namespace starquake
