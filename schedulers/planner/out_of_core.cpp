#include "schedulers/planner/out_of_core.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "schedulers/planner/in_core.hpp"
#include "schedulers/split.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// Of the host's memory.
constexpr double kLeftToUs = 0.9;
constexpr int kSmallestBlock = 16;
/// Deeper passes gain nothing, and readings and progress would come ever later.
constexpr int kDeepest = 256;
/// A bus that carries both directions at once keeps this share of its rate in each.
constexpr double kDuplex = 0.85;

/// With room for rounding, and in StarPU's unit.
double with_slack(double bytes) { return std::ceil(1.02 * bytes / kMebibyte) * kMebibyte; }

/// The sizes of blocks along an axis, each about a fifth smaller than the last.
std::vector<int> sizes_along(const Problem& problem, int axis) {
  if (problem.request.block_size) return {(*problem.request.block_size)[axis]};
  const int length = problem.workload.grid[axis];
  const int smallest =
      std::max(kSmallestBlock / problem.workload.widest_ratio, 2 * problem.workload.halo);
  std::vector<int> sizes{length};
  for (int rows = 2; length / rows >= smallest; rows += 1 + rows / 5) {
    sizes.push_back(divide_up(length, rows));
  }
  return sizes;
}

/// Completes plans whose blocks are chosen.
class Streaming {
 public:
  Streaming(const Problem& problem, Plan plan)
      : problem_(problem),
        workload_(problem.workload),
        costs_(problem.costs()),
        plan_(std::move(plan)),
        rows_(workload_.rows(plan_.cut.block_size)) {
    // Several GPUs take a range of y each, and sweep along x side by side.
    constexpr int kMostRowsToDeal = 1024;
    plan_.owners.shares = {1, std::vector<int>(plan_.runtime.gpus + 1, rows_[1])};
    if (plan_.runtime.gpus > 1 && rows_[1] <= kMostRowsToDeal) {
      RowCosts costs = costs_.rows(plan_);
      for (RowCosts::Device& device : costs.devices) device.capacity_bytes = HUGE_VAL;
      costs.devices.back().workers = 0;
      plan_.owners.shares.ends = deal_rows(costs);
    }
  }

  [[nodiscard]] int rows(int axis) const { return rows_[axis]; }

  /// The GPUs hold the grid, and the host sees it only block by block.
  Plan without_windows() {
    plan_.order.wavefront = plan_.order.fused_steps =
        problem_.request.wavefront.value_or(workload_.least_wavefront);
    plan_.order.window.reset();
    weigh(workload_.extent());
    plan_.predicted.seconds = workload_.steps * gpu_step_seconds(rows_[1], 0);
    return plan_;
  }

  /// A GPU holds the running task's block and the next one's, and every phase moves them all.
  Plan on_demand() {
    Plan plan = without_windows();
    plan.order.on_demand = true;
    const double block = workload_.bytes(plan.cut.block_size, plan.cut.block_size);
    plan.predicted.gpu_bytes =
        with_slack(2 * block + workload_.point_bytes(1, /*probes_by_column=*/false));
    plan.predicted.seconds += workload_.steps * (workload_.turns + workload_.written_share) *
                              plan.predicted.memory_bytes /
                              problem_.rates.gpus[0].bus_bytes_per_second;
    return plan;
  }

  /// Windows of `strip` blocks along y, as deep as the user says or as fits.
  Plan with_windows(int strip, int fused_steps) {
    plan_.order.window = {plan_.cut.block_size[0], strip * plan_.cut.block_size[1]};
    int depth = problem_.request.wavefront.value_or(1);
    if (!problem_.request.wavefront) {
      for (int jump = kDeepest / 2; jump > 0; jump /= 2) {
        if (depth + jump > workload_.steps) continue;
        set_depth(depth + jump, fused_steps);
        if (fullness_of(problem_, plan_).fits()) depth += jump;
      }
      depth = divide_up(workload_.steps, divide_up(workload_.steps, depth));  // equal passes
    }
    set_depth(depth, fused_steps);
    predict(strip);
    return plan_;
  }

 private:
  /// The rows of blocks that a window's last phase trails its first by.
  [[nodiscard]] int trailing_rows(int axis) const {
    const int steps = std::min(plan_.order.pass_steps(), workload_.steps);
    return divide_up(workload_.halo * (workload_.turns * steps - 1), plan_.cut.block_size[axis]);
  }

  void set_depth(int depth, int fused_steps) {
    plan_.order.wavefront = depth;
    plan_.order.fused_steps = std::min(fused_steps, depth);
    // Beside the window's own row, one arrives; on a GPU, another leaves at the same time.
    const int moving = plan_.runtime.gpus > 0 ? 2 : 1;
    const int live = trailing_rows(0) + 1 + moving;
    // If the grid is not that long, those belong to other strips.
    const int strips = 1 + (live <= rows_[0] ? 0 : rows_[0] == 1 ? moving : 1);
    weigh({live * plan_.cut.block_size[0],
           strips * (*plan_.order.window)[1] + trailing_rows(1) * plan_.cut.block_size[1]});
  }

  /// Sets the plan's memory for a region that must be held at once.
  void weigh(const Extent& region) {
    const Extent& block = plan_.cut.block_size;
    const double points =
        workload_.point_bytes(plan_.order.pass_steps(), plan_.order.probes_by_column());
    const double fixed =
        workload_.fixed_bytes(block, plan_.order.pass_steps(), plan_.order.probes_by_column());
    plan_.predicted.gpu_bytes = 0;
    for (int gpu = 0; gpu < plan_.runtime.gpus; ++gpu) {
      const int width = std::min(region[1], plan_.owners.shares.rows(gpu) * block[1]);
      if (width == 0) continue;
      plan_.predicted.gpu_bytes =
          std::max(plan_.predicted.gpu_bytes,
                   with_slack(workload_.bytes({region[0], width}, block) + points));
    }

    count_memory(workload_, plan_);
    plan_.runtime.host_block_bytes.reset();
    plan_.runtime.scratch_bytes = 0;
    const double limit = host_limit(problem_);
    if ((plan_.runtime.gpus > 0 || problem_.in_windows) && plan_.predicted.memory_bytes <= limit)
      return;
    // For GPUs, blocks only pass through the host, unless a stock policy computes some there.
    const int passing = 1 + (plan_.runtime.is_resident() ? 0 : 2 * plan_.runtime.cpus);
    const double held = plan_.runtime.gpus > 0 ? passing * workload_.bytes(block, block)
                                               : workload_.bytes(region, block);
    plan_.predicted.host_bytes = fixed + with_slack(held + points);
    plan_.runtime.host_block_bytes = std::max(limit, plan_.predicted.host_bytes) - fixed;
    if (plan_.order.window)
      plan_.runtime.scratch_bytes = workload_.bytes(workload_.extent(), block) + points;
  }

  /// A window straddles two rows of blocks, which makes for `extra_tasks` per phase in each.
  [[nodiscard]] double gpu_step_seconds(int strip, int extra_tasks) const {
    double longest = 0;
    double all = 0;
    for (int gpu = 0; gpu < plan_.runtime.gpus; ++gpu) {
      const double block = costs_.on_gpu(plan_, gpu, plan_.cut.block_size) +
                           extra_tasks * workload_.turns * problem_.rates.gpus[gpu].task_seconds;
      const double seconds = block * rows_[0] * plan_.owners.shares.rows(gpu);
      longest = std::max(longest, seconds);
      all += seconds;
    }
    return strip == rows_[1] ? longest : all;  // narrower strips reach the GPUs one after another
  }

  void predict(int strip) {
    const int passes = divide_up(workload_.steps, plan_.order.pass_steps());
    const double strips = divide_up(rows_[1], strip);
    // The blocks that a strip trails into come in again.
    const double again = (strips - 1) * std::min(trailing_rows(1), rows_[1]) / rows_[1];
    const double bytes =
        workload_.bytes(workload_.extent(), plan_.cut.block_size) * (1 + again) * passes;
    double seconds = 0;
    if (plan_.runtime.gpus > 0) {
      const double computing =
          workload_.steps * gpu_step_seconds(strip, strips > 1 ? 1 + 2 / strip : 1);
      const double moving = bytes / (kDuplex * problem_.rates.gpus[0].bus_bytes_per_second);
      // Nothing overlaps a pass's first arrival, nor all of the rest.
      seconds = std::max(computing, moving) + std::min(computing, moving) * (0.2 + 1.0 / rows_[0]);
    } else {
      seconds = workload_.steps * costs_.on_cores(plan_, strip);
    }
    if (plan_.runtime.host_block_bytes) {  // through the page cache, this takes a core's time too
      seconds += bytes * (1 + workload_.written_share) / problem_.rates.disk_bytes_per_second;
    }
    plan_.predicted.seconds = seconds;
  }

  const Problem& problem_;
  const Workload& workload_;
  CostModel costs_;
  Plan plan_;
  Extent rows_;
};

}  // namespace

double host_limit(const Problem& problem) {
  return std::min(problem.request.host_memory.value_or(HUGE_VAL),
                  kLeftToUs * problem.machine.memory_bytes);
}

Fullness fullness_of(const Problem& problem, const Plan& plan) {
  Fullness fullness{.host =
                        std::max(plan.predicted.host_bytes / host_limit(problem),
                                 plan.ram_bytes() / (kLeftToUs * problem.machine.memory_bytes))};
  for (int gpu = 0; gpu < plan.runtime.gpus; ++gpu) {
    if (plan.owners.shares.rows(gpu) == 0) continue;
    fullness.gpu =
        std::max(fullness.gpu, plan.predicted.gpu_bytes /
                                   problem.machine.gpus[gpu].usable_bytes(plan.runtime.gpu_memory));
  }
  return fullness;
}

Plan plan_out_of_core(const Problem& problem, const Plan& workers) {
  const auto rank = [&](const Plan& plan) {
    const Fullness fullness = fullness_of(problem, plan);
    return std::tuple(std::max(1.0, fullness.gpu), std::max(1.0, fullness.host),
                      plan.predicted.seconds);
  };
  std::optional<Plan> best;
  const auto consider = [&](const Plan& plan) {
    if (!best || rank(plan) < rank(*best)) best = plan;
  };

  Plan plan = workers;
  for (const int along_x : sizes_along(problem, 0)) {
    for (const int along_y : sizes_along(problem, 1)) {
      plan.cut.block_size = {along_x, along_y};
      Streaming streaming(problem, plan);
      const bool may_go_without = plan.runtime.gpus > 0 && !problem.in_windows;
      if (may_go_without) consider(streaming.without_windows());
      // Where the planner may choose the blocks, smaller ones in windows are better.
      if (may_go_without && problem.request.block_size &&
          problem.request.wavefront.value_or(0) == 0) {
        if (const Plan evicting = streaming.on_demand(); !evicting.runtime.host_block_bytes)
          consider(evicting);
      }
      // Ranks sweep side by side, each across its whole width.
      const int most_strips = problem.workload.is_shared() ? 1 : 2 * streaming.rows(1) - 1;
      for (int strips = 1; strips <= most_strips; strips += 1 + strips / 2) {
        for (const int fused : fused_steps_to_try(problem.workload, plan)) {
          consider(streaming.with_windows(divide_up(streaming.rows(1), strips), fused));
        }
      }
    }
  }
  return best.value_or(plan);
}

}  // namespace starquake
