#include "schedulers/costs.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "codelets/kernels/layout.hpp"
#include "mesh/blocks.hpp"

namespace starquake {
namespace {

// Costs on a core, in units of a plain update of a column that takes one step per pass over memory.
constexpr double kUnfused = 1.3;  // one phase per pass
constexpr double kInCache = 0.8;  // a step that finds its data in cache
constexpr double kFace = 1.0;     // more, for a column in a face
/// A task's fixed cost on a core, in updates.
constexpr double kTaskUpdates = 1500;
/// The wait for a last block that is late, in blocks.
constexpr double kLateness = 0.15;

/// What a column in a face costs a GPU, beyond any column.
constexpr double kGpuFace = 0.5;

}  // namespace

double CostModel::beside_faces(const Extent& block, int depth) const {
  const Extent rows = workload_.rows(block);
  const auto inner = [&](int axis) {
    return std::max(0.0, block[axis] - 1.0 * depth * std::min(rows[axis] - 1, 2));
  };
  return 1.0 * block[0] * block[1] - inner(0) * inner(1);
}

double CostModel::tasks_per_step(const Plan& plan) const {
  return workload_.phases * (plan.halo_tasks ? 2 : 1);
}

double CostModel::on_core(const Plan& plan, const Extent& block) const {
  const double columns = 1.0 * block[0] * block[1];
  double cost = kUnfused * columns;
  if (plan.fused_steps > 0) {
    const int stages = plan.fused_steps * workload_.phases;
    const double rim = beside_faces(block, kHaloWidth * (stages - 1) / 2);  // on average
    // A tile reads again the columns by which its phases trail.
    const auto passes = [&](int steps) {
      return (1 + 1.0 * kHaloWidth * workload_.phases * steps / tile_width(steps)) / steps;
    };
    const double core = kInCache + (1 - kInCache) * passes(plan.fused_steps) / passes(1);
    cost = core * (columns - rim) + kUnfused * rim;
  }
  cost += kFace * beside_faces(block, kHaloWidth);

  const double rate = rates_.per_core(std::max(1, plan.cpus), machine_.cores, workload_.points());
  return (cost * workload_.grid[2] * workload_.effort + kTaskUpdates * tasks_per_step(plan)) / rate;
}

double CostModel::on_cores(const Plan& plan, double at_once) const {
  const double rounds = plan.shares_tasks() ? at_once / plan.cpus : std::ceil(at_once / plan.cpus);
  return on_core(plan, plan.block_size) * (rounds + (plan.cpus > 1 ? kLateness : 0)) *
         workload_.blocks(plan.block_size) / at_once;
}

double CostModel::on_gpu(const Plan& plan, int gpu, const Extent& block) const {
  const GpuRates& rates = rates_.gpus[gpu];
  const double columns = 1.0 * block[0] * block[1];
  const double updates =
      (columns + kGpuFace * beside_faces(block, kHaloWidth)) * workload_.grid[2] * workload_.effort;
  return updates / rates.updates.at(columns * workload_.grid[2]) +
         tasks_per_step(plan) * rates.task_seconds;
}

RowCosts CostModel::rows(const Plan& plan) const {
  const Partition partition(workload_.grid, plan);
  const int axis = plan.shares.axis;
  const double across = workload_.grid[1 - axis];
  RowCosts costs{.blocks_per_row = partition.count(1 - axis), .bus_bytes_per_second = HUGE_VAL};
  double task_seconds = 0;
  for (int gpu = 0; gpu < plan.gpus; ++gpu) {
    costs.devices.push_back({.capacity_bytes = machine_.gpus[gpu].usable_bytes(plan.gpu_memory)});
    costs.bus_bytes_per_second =
        std::min(costs.bus_bytes_per_second, rates_.gpus[gpu].bus_bytes_per_second);
    task_seconds = std::max(task_seconds, rates_.gpus[gpu].task_seconds);
  }
  costs.devices.push_back({.workers = plan.cpus});
  costs.border_seconds =
      kHaloWidth * across * workload_.face_column_bytes / costs.bus_bytes_per_second +
      workload_.phases * task_seconds;

  const double others = workload_.point_bytes(plan.pass_steps(), plan.probes_by_column());
  for (int row = 0; row < partition.count(axis); ++row) {
    Extent block = plan.block_size;
    block[axis] = partition.begin(axis, row + 1) - partition.begin(axis, row);
    const double share = 1.0 * block[axis] / workload_.grid[axis];
    costs.rows.push_back({block[axis] * across,
                          share * (workload_.bytes(workload_.extent(), plan.block_size) + others)});
    for (int device = 0; device <= plan.gpus; ++device) {
      costs.devices[device].seconds.push_back(
          costs.blocks_per_row *
          (device < plan.gpus ? on_gpu(plan, device, block) : on_core(plan, block)));
    }
  }
  return costs;
}

int CostModel::tile_width(int fused_steps) const {
  if (const char* forced = std::getenv("TILE")) return std::atoi(forced);
  constexpr double kCoresPerAmdL3 = 8;
  double cache = machine_.cache_bytes[1] > 0 ? machine_.cache_bytes[1] : 512 << 10;
  if (machine_.cpu.starts_with("AMD")) {
    cache = std::max(cache, machine_.cache_bytes[2] / kCoresPerAmdL3);
  }
  return std::max(
      12, static_cast<int>(0.8 * cache / (4 * workload_.column_bytes * std::max(1, fused_steps))));
}

}  // namespace starquake
