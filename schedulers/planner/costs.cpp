#include "schedulers/planner/costs.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/blocks.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

// Costs on a core, in units of a plain update that takes one step per pass over memory. They are
// fitted to sweeps on a Zen 3 and a Sapphire Rapids.
constexpr double kUnfused = 1.3;     // one phase per pass
constexpr double kRim = 1.4;         // the same, in short rows
constexpr double kRowUpdates = 800;  // to start the streams of a tile's row
constexpr double kProbeUpdates = 2;  // to read a receiver's column on its own
constexpr double kTaskUpdates = 1500;
constexpr double kUncachedPasses = 2;  // over memory, of a step whose tile outgrows the cache

/// A step that finds its data in cache. Memory takes a larger part when many cores share it.
double in_cache(double waiting, int cpus) {
  return std::max(0.45, 1 - waiting - 0.06 * std::log2(std::max(1, cpus)));
}

/// The wait for a last block that is late, in blocks.
double lateness(int cpus) { return 0.1 * std::log2(cpus); }

/// What a column in a face costs a GPU, beyond any column.
constexpr double kGpuFace = 0.5;

}  // namespace

int CostModel::neighbours(const Extent& block, int axis) const {
  return std::min(workload_.rows(block)[axis] - 1 + workload_.borders[axis], 2);
}

double CostModel::beside_faces(const Extent& block, int depth) const {
  const auto inner = [&](int axis) {
    return std::max(0.0, block[axis] - 1.0 * depth * neighbours(block, axis));
  };
  return 1.0 * block[0] * block[1] - inner(0) * inner(1);
}

double CostModel::tasks_per_step(const Plan& plan) const {
  if (workload_.is_lone(plan.cut.block_size))
    return 1.0 * workload_.turns / std::max(1, plan.order.fused_steps);
  return workload_.turns * (plan.order.halo_tasks ? 2 : 1);
}

double CostModel::on_core(const Plan& plan, const Extent& block) const {
  const double columns = 1.0 * block[0] * block[1];
  const double depth = workload_.grid[2];
  const int steps = plan.order.fused_steps;
  const double cached = in_cache(workload_.waiting, plan.runtime.cpus * machine_.sharers);
  const double rim = steps > 0
                         ? beside_faces(block, workload_.halo * (steps * workload_.turns - 1) / 2)
                         : 0;  // on average
  double cost = kUnfused * columns;
  if (workload_.bytes(workload_.extent(), workload_.extent()) <=
      plan.runtime.cpus * cache_bytes()) {
    cost = cached * (columns + (kRim - 1) * rim);
  } else if (steps > 0) {
    // A tile reads again the columns by which its phases trail, and they take room in the cache.
    const double trail = 1.0 * workload_.halo * workload_.turns;
    const auto passes = [&](int fused) {
      const double width = cached_columns(fused) - trail;
      return width > trail && cached_columns(fused) >= narrowest_tile()
                 ? 1.0 / fused + trail / width
                 : kUncachedPasses;
    };
    cost = (cached + (1 - cached) * passes(steps) / passes(1)) * (columns - rim) + kRim * rim;
  }
  for (int axis = 0; axis < 2; ++axis) {
    cost +=
        workload_.face_effort[axis] * workload_.halo * neighbours(block, axis) * block[1 - axis];
  }
  double updates = cost * depth * workload_.effort * workload_.core_pace +
                   kTaskUpdates * tasks_per_step(plan) +
                   kRowUpdates * workload_.core_pace * cached * block[0] *
                       divide_up(block[1], tile_width(steps));
  if (plan.order.probes_by_column()) {
    updates += kProbeUpdates * workload_.probe_columns * workload_.channels * columns * depth /
               workload_.points();
  }

  return updates /
         rates_.per_core(std::max(1, plan.runtime.cpus), machine_.cores, workload_.points());
}

double CostModel::on_cores(const Plan& plan, double at_once) const {
  const double rounds = plan.runtime.shares_tasks() ? at_once / plan.runtime.cpus
                                                    : std::ceil(at_once / plan.runtime.cpus);
  return on_core(plan, plan.cut.block_size) * (rounds + lateness(plan.runtime.cpus)) *
         workload_.blocks(plan.cut.block_size) / at_once;
}

double CostModel::on_gpu(const Plan& plan, int gpu, const Extent& block) const {
  const GpuRates& rates = rates_.gpus[gpu];
  const double columns = 1.0 * block[0] * block[1];
  const double updates = (columns + kGpuFace * beside_faces(block, workload_.halo)) *
                         workload_.grid[2] * workload_.effort * workload_.gpu_pace;
  return updates * machine_.gpus[gpu].sharers / rates.updates.at(columns * workload_.grid[2]) +
         tasks_per_step(plan) * rates.task_seconds;
}

RowCosts CostModel::rows(const Plan& plan) const {
  const Partition partition(workload_.grid, plan.cut);
  const int axis = plan.owners.shares.axis;
  const double across = workload_.grid[1 - axis];
  RowCosts costs{.blocks_per_row = partition.count(1 - axis), .bus_bytes_per_second = HUGE_VAL};
  double task_seconds = 0;
  for (int gpu = 0; gpu < plan.runtime.gpus; ++gpu) {
    costs.devices.push_back(
        {.capacity_bytes = machine_.gpus[gpu].usable_bytes(plan.runtime.gpu_memory)});
    costs.bus_bytes_per_second =
        std::min(costs.bus_bytes_per_second, rates_.gpus[gpu].bus_bytes_per_second);
    task_seconds = std::max(task_seconds, rates_.gpus[gpu].task_seconds);
  }
  costs.devices.push_back({.workers = plan.runtime.cpus});
  costs.border_seconds =
      workload_.halo * across * workload_.face_column_bytes / costs.bus_bytes_per_second +
      workload_.turns * task_seconds;

  const double others =
      workload_.point_bytes(plan.order.pass_steps(), plan.order.probes_by_column());
  for (int row = 0; row < partition.count(axis); ++row) {
    Extent block = plan.cut.block_size;
    block[axis] = partition.begin(axis, row + 1) - partition.begin(axis, row);
    const double share = 1.0 * block[axis] / workload_.grid[axis];
    costs.rows.push_back(
        {block[axis] * across,
         share * (workload_.bytes(workload_.extent(), plan.cut.block_size) + others)});
    for (int device = 0; device <= plan.runtime.gpus; ++device) {
      costs.devices[device].seconds.push_back(
          costs.blocks_per_row *
          (device < plan.runtime.gpus ? on_gpu(plan, device, block) : on_core(plan, block)));
    }
  }
  return costs;
}

double CostModel::cache_bytes() const {
  constexpr double kMostOfL3 = 8 << 20;  // a virtual machine does not show who else is in it
  const double l2 = machine_.cache_bytes[1] > 0 ? machine_.cache_bytes[1] : 512 << 10;
  if (!rates_.tiles_in_l3) return l2;
  return std::max(l2, std::min(kMostOfL3, machine_.cache_bytes[2] / machine_.cores_per_l3));
}

double CostModel::cached_columns(int fused_steps) const {
  const double planes = 1.0 * workload_.halo * workload_.turns * std::max(1, fused_steps);
  return 0.8 * cache_bytes() / (planes * workload_.column_bytes);
}

int CostModel::narrowest_tile() const {
  constexpr int kPerMargin = 12;  // a solid finds the stresses of some rows beside a tile again
  return divide_up(kPerMargin * workload_.margin, std::min(2, workload_.widest_ratio));
}

int CostModel::tile_width(int fused_steps) const {
  return std::max(narrowest_tile(), static_cast<int>(cached_columns(fused_steps)));
}

}  // namespace starquake
