#include "schedulers/planner/in_core.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "schedulers/split.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// A few blocks for each core, so that the quick ones can take from the slow.
std::vector<Extent> sizes_for_cores(const Extent& grid, int cpus) {
  std::vector<Extent> sizes;
  const int most = 4 * cpus;
  for (int along_x = 1; along_x <= std::min(most, grid[0]); ++along_x) {
    for (int along_y = 1; along_y <= std::min(most / along_x, grid[1]); ++along_y) {
      sizes.push_back({divide_up(grid[0], along_x), divide_up(grid[1], along_y)});
    }
  }
  return sizes;
}

/// The planes of each GPU by its rate, as far as its memory allows. With a few slabs, a device that
/// is not alone has work while its faces travel, and something to give away.
std::vector<Band> bands_for_gpus(const Problem& problem, const Plan& plan, int planes,
                                 int along_y) {
  constexpr double kToSpare = 0.97;
  constexpr double kPointsPerBlock = 16e6;  // that a GPU takes near its full rate
  const Workload& workload = problem.workload;
  const bool is_alone =
      plan.runtime.gpus == 1 && planes == workload.grid[0] && !workload.is_shared();
  const auto slabs_of = [&](int thickness) {
    const double points = workload.points() * thickness / workload.grid[0] / along_y;
    return is_alone ? 1 : static_cast<int>(std::clamp(points / kPointsPerBlock, 3.0, 8.0));
  };
  const int slabs = slabs_of(planes / plan.runtime.gpus);
  const Extent block{divide_up(planes, slabs * plan.runtime.gpus),
                     divide_up(workload.grid[1], along_y)};
  const double plane_bytes = workload.bytes(workload.extent(), block) / workload.grid[0];
  std::vector<double> rates;
  std::vector<double> room;
  for (int gpu = 0; gpu < plan.runtime.gpus; ++gpu) {
    rates.push_back(
        problem.rates.gpus[gpu].updates.at(workload.points() / plan.runtime.gpus / slabs));
    room.push_back(kToSpare * problem.machine.gpus[gpu].usable_bytes(plan.runtime.gpu_memory) /
                   plane_bytes);
  }
  const std::vector<double> shares = fill_by_rate(planes, rates, room);
  std::vector<Band> bands;
  double sum = 0;
  for (int gpu = 0, begin = 0; gpu < plan.runtime.gpus; ++gpu) {
    sum += shares[gpu];
    const int end = gpu + 1 == plan.runtime.gpus
                        ? planes
                        : std::min(planes, static_cast<int>(std::lround(sum)));
    if (end > begin) bands.push_back({end - begin, divide_up(end - begin, slabs_of(end - begin))});
    begin = end;
  }
  return bands;
}

/// The cuts worth trying with GPUs.
std::vector<Plan> cuts_for_gpus(const Problem& problem, Plan plan) {
  constexpr double kPointsPerChoice =
      4e6;  // where a policy chooses block by block, and cores take part
  const Workload& workload = problem.workload;
  const int nx = workload.grid[0];
  const int ny = workload.grid[1];
  if (problem.request.block_size) {
    plan.cut.block_size = *problem.request.block_size;
    return {plan};
  }
  if (!plan.runtime.is_resident() &&
      plan.runtime.gpus + plan.runtime.cpus > 1) {  // it needs equal blocks to choose from
    const double slabs =
        std::max(4.0 * plan.runtime.gpus, std::min(workload.points() / kPointsPerChoice, 16.0));
    plan.cut.block_size = {static_cast<int>(std::ceil(nx / std::ceil(slabs))), ny};
    return {plan};
  }

  std::vector<Plan> cuts;
  const auto add = [&](int core_planes, int core_slabs, int along_y) {
    plan.cut.bands = bands_for_gpus(problem, plan, nx - core_planes, along_y);
    if (core_planes > 0)
      plan.cut.bands.push_back({core_planes, divide_up(core_planes, core_slabs)});
    plan.cut.block_size = {0, divide_up(ny, along_y)};
    for (const Band& band : plan.cut.bands)
      plan.cut.block_size[0] = std::max(plan.cut.block_size[0], band.thickness);
    cuts.push_back(plan);
  };
  add(0, 0, 1);
  if (workload.is_shared()) return cuts;  // ranks have slabs of one thickness
  for (int along_y = 1; along_y <= std::min({plan.runtime.cpus, ny, 8}); ++along_y) {
    for (int planes = 2; planes < nx; planes += 1 + planes / 16) {
      add(planes, plan.runtime.cpus / along_y, along_y);
    }
  }
  return cuts;
}

/// Nothing stands between the phases of a lone block, so one task can queue the kernels of several
/// steps. It takes as many as hide the task's own cost.
void fuse_on_gpu(const Problem& problem, Plan& plan) {
  constexpr int kDeepest = 32;
  constexpr double kLeastGain = 1.01;
  const auto seconds = [&](int steps) {
    Plan tried = plan;
    tried.order.fused_steps = steps;
    return problem.costs().on_gpu(tried, 0, plan.cut.block_size);
  };
  if (!problem.request.wavefront) {
    int steps = problem.workload.least_wavefront;
    while (steps < kDeepest && seconds(steps) > kLeastGain * seconds(kDeepest))
      steps = std::max(2, 2 * steps);
    plan.order.wavefront = plan.order.fused_steps = steps;
  }
  plan.order.one_block_on_gpu = true;
}

}  // namespace

std::vector<int> fused_steps_to_try(const Workload& workload, const Plan& plan) {
  if (plan.runtime.gpus > 0 || plan.runtime.shares_tasks()) return {workload.least_wavefront};
  return {1, 2, 3, 4};
}

void count_memory(const Workload& workload, Plan& plan) {
  plan.predicted.memory_bytes = workload.bytes(workload.extent(), plan.cut.block_size) +
                                workload.fixed_bytes(plan.cut.block_size, plan.order.pass_steps(),
                                                     plan.order.probes_by_column());
  plan.predicted.host_bytes = plan.predicted.memory_bytes;
}

Plan plan_on_cores(const Problem& problem, Plan plan) {
  const Workload& workload = problem.workload;
  const Options& request = problem.request;
  const CostModel costs = problem.costs();
  const int cpus = plan.runtime.cpus;
  Plan best{.predicted = {.seconds = HUGE_VAL}};
  for (const int fused :
       request.wavefront ? std::vector{*request.wavefront} : fused_steps_to_try(workload, plan)) {
    for (const Extent& size : request.block_size ? std::vector{*request.block_size}
                                                 : sizes_for_cores(workload.extent(), cpus)) {
      const double blocks = workload.blocks(size);
      plan.order.wavefront = plan.order.fused_steps = fused;
      plan.cut.block_size = size;
      if (!request.cpus && !plan.runtime.shares_tasks())
        plan.runtime.cpus = static_cast<int>(std::min<double>(cpus, blocks));
      plan.predicted.seconds = costs.on_cores(plan, blocks) * workload.steps;
      // Of equals, the one with more slabs, whose faces are contiguous.
      if (plan.predicted.seconds <= best.predicted.seconds) best = plan;
    }
  }
  best.owners.shares = {0, {workload.rows(best.cut.block_size)[0]}};
  count_memory(workload, best);
  return best;
}

std::optional<Plan> plan_on_gpus(const Problem& problem, Plan plan) {
  /// Cores are noisy, and every step waits for them, so their share must promise this much.
  constexpr double kLeastGain = 0.05;
  const Workload& workload = problem.workload;
  plan.order.wavefront = plan.order.fused_steps =
      problem.request.wavefront.value_or(workload.least_wavefront);
  double room = 0;
  for (int gpu = 0; gpu < plan.runtime.gpus; ++gpu)
    room += problem.machine.gpus[gpu].usable_bytes(plan.runtime.gpu_memory);
  if (workload.bytes(workload.extent(), problem.request.block_size.value_or(workload.extent())) >
      room) {
    return std::nullopt;
  }

  std::optional<Plan> best;
  double least = HUGE_VAL;
  for (Plan& tried : cuts_for_gpus(problem, plan)) {
    if (workload.is_lone(tried.cut.block_size) &&
        (tried.runtime.cpus == 0 || tried.runtime.is_resident()))
      fuse_on_gpu(problem, tried);
    RowCosts costs = problem.costs().rows(tried);
    if (tried.order.one_block_on_gpu) costs.devices.back().workers = 0;
    tried.owners.shares.ends = deal_rows(costs);
    tried.predicted.seconds = step_seconds(costs, tried.owners.shares.ends) * workload.steps;
    const double weighed = tried.predicted.seconds *
                           (tried.owners.shares.rows(tried.runtime.gpus) > 0 ? 1 + kLeastGain : 1);
    if (!(weighed < least)) continue;
    least = weighed;
    for (int gpu = 0; gpu < tried.runtime.gpus; ++gpu) {
      double bytes = 0;
      for (int row = tried.owners.shares.begin(gpu); row < tried.owners.shares.ends[gpu]; ++row)
        bytes += costs.rows[row].bytes;
      tried.predicted.gpu_bytes = std::max(tried.predicted.gpu_bytes, bytes);
    }
    if (tried.runtime.is_resident() && tried.runtime.gpus + tried.runtime.cpus > 1 &&
        costs.rows.size() > 1)
      tried.owners.row_costs = std::move(costs);
    best = std::move(tried);
  }
  if (best) count_memory(workload, *best);
  return best;
}

}  // namespace starquake
