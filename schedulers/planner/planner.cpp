#include "schedulers/planner/planner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "schedulers/planner/in_core.hpp"
#include "schedulers/planner/out_of_core.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// One more GPU must promise this gain, and the cores alone this over a GPU out of core.
constexpr double kGainForGpu = 1.1;
constexpr double kGainForCores = 1.25;

/// A plan may be for another machine, with GPUs that this one lacks.
void imagine_gpus(int count, Machine& machine, Rates& rates) {
  constexpr double kImaginedBytes = 80.0 * (1 << 30);
  while (std::ssize(machine.gpus) < count) {
    machine.gpus.push_back(machine.gpus.empty() ? GpuInfo{.memory_bytes = kImaginedBytes}
                                                : machine.gpus.back());
  }
  while (rates.gpus.size() < machine.gpus.size()) {
    rates.gpus.push_back(rates.gpus.empty() ? typical_rates(1, 1).gpus[0] : rates.gpus.back());
  }
}

Plan plan_in_own_memories(const Problem& problem, int gpus) {
  const Options& request = problem.request;
  // A halo task adds a launch and a pass over the faces to what an update does in passing, so
  // only the user chooses it.
  Plan plan{.cut = {.halo_width = problem.workload.halo},
            .runtime = {.scheduler = request.scheduler.value_or(std::string(kResidentScheduler)),
                        .gpus = gpus,
                        .gpu_memory = request.gpu_memory,
                        .saved_models = request.tuning},
            .order = {.halo_tasks = request.halo_tasks.value_or(false)},
            .host_memory = request.host_memory,
            .calibrate = request.calibrate};
  // Under a stock policy, cores beside a GPU mostly hold it up.
  const bool spare_cores = gpus == 0 || plan.runtime.is_resident();
  plan.runtime.cpus =
      request.cpus.value_or(spare_cores ? std::max(0, problem.machine.cores - gpus) : 0);

  std::optional<Plan> in_core;
  if (!problem.in_windows)
    in_core = gpus == 0 ? plan_on_cores(problem, plan) : plan_on_gpus(problem, plan);
  if (in_core && in_core->predicted.host_bytes <= host_limit(problem)) {
    plan = *in_core;
  } else {
    plan = plan_out_of_core(problem, plan);
    const bool is_leaner = in_core && in_core->predicted.host_bytes < plan.predicted.host_bytes;
    if (is_leaner && !fullness_of(problem, plan).fits()) plan = *in_core;
  }
  if (!request.cpus &&
      plan.owners.shares.rows(gpus) == 0) {  // start no worker that has nothing to do
    plan.runtime.cpus = 0;
    if (plan.owners.row_costs) plan.owners.row_costs->devices.back().workers = 0;
  }
  return plan;
}

double seconds_if_it_fits(const Problem& problem, const Plan& plan) {
  return fullness_of(problem, plan).fits() ? plan.predicted.seconds : HUGE_VAL;
}

/// A GPU that shares the host's memory still gets copies of its own, so the two divide it: evenly
/// if it holds the grid twice, and otherwise mostly for the GPU, with blocks only passing the host.
Plan plan_with(const Problem& problem, int gpus) {
  if (gpus == 0 || !problem.machine.gpus.front().shares_host_memory)
    return plan_in_own_memories(problem, gpus);
  const auto divided = [&](double gpu_share) {
    Machine parts = problem.machine;
    GpuInfo& gpu = parts.gpus.front();
    gpu.memory_bytes = gpu_share * std::min(gpu.memory_bytes, parts.memory_bytes);
    parts.memory_bytes -= gpu.memory_bytes;
    Plan plan = plan_in_own_memories(
        {problem.workload, parts, problem.rates, problem.request, problem.in_windows}, gpus);
    plan.runtime.gpu_block_bytes =
        std::max(gpu.usable_bytes(plan.runtime.gpu_memory), plan.predicted.gpu_bytes);
    return plan;
  };
  Plan even = divided(0.5);
  if (!even.order.is_out_of_core() && !even.runtime.host_block_bytes) return even;
  const Plan uneven = divided(0.875);
  return seconds_if_it_fits(problem, even) < seconds_if_it_fits(problem, uneven) ? even : uneven;
}

/// The same, with as many GPUs as pay, or with none.
Plan choose_devices(const Problem& problem, Warnings& warnings) {
  const Options& request = problem.request;
  if (request.gpus) return plan_with(problem, *request.gpus);
  if (problem.machine.gpus.empty()) return plan_with(problem, 0);

  const auto seconds = [&](const Plan& plan) { return seconds_if_it_fits(problem, plan); };
  Plan best = plan_with(problem, 1);
  for (int gpus = 2; gpus <= std::ssize(problem.machine.gpus); ++gpus) {
    if (!best.runtime.is_resident() && !best.order.is_out_of_core())
      break;  // a stock policy gets the fewest that hold it
    Plan more = plan_with(problem, gpus);
    if (seconds(more) * kGainForGpu < seconds(best)) best = std::move(more);
  }
  // In core, the cores have had their chance of a share.
  if (request.cpus == 0 || (!best.order.is_out_of_core() && seconds(best) < HUGE_VAL)) return best;
  Plan cores = plan_with(problem, 0);
  if (!(seconds(cores) * kGainForCores < seconds(best))) return best;
  if (!request.gpu_memory) return cores;
  if (seconds(best) < HUGE_VAL)
    warnings.emplace_back("with so little --gpu-memory, --gpus 0 may be faster.");
  return best;
}

void refuse_small_cap(const char* flag, std::optional<double> cap, double needed,
                      const Options& request) {
  if (!cap || needed <= *cap) return;
  std::vector<std::string> fixed;
  if (request.block_size) fixed.emplace_back("--block-size");
  if (request.wavefront > 1) fixed.emplace_back("--wavefront");
  throw InputError(fmt::format(
      "{0} {1} is too small for this grid: the least that would do is {0} {2:.0f}M.{3}", flag,
      format_bytes(*cap), std::ceil(needed / kMebibyte),
      fixed.empty() ? "" : fmt::format(" Without {} it may be less.", fmt::join(fixed, " and "))));
}

}  // namespace

std::vector<std::string_view> scheduler_names() {
  return {
      kResidentScheduler, "eager", "prio", "random", "ws", "lws", "dm", "dmda", "dmdar", "dmdas",
      "peager",           "pheft"};
}

bool needs_models(std::string_view scheduler) {
  return scheduler.starts_with("dm") || scheduler == "pheft";
}

Plan make_plan(const Workload& workload, Machine machine, Rates rates, Options request,
               Warnings& warnings, bool in_windows) {
  if (request.cpus == 0 && request.gpus.value_or(std::ssize(machine.gpus)) == 0) {
    throw InputError(
        "with no CPU worker and no GPU, nothing would compute. Raise --cpus or --gpus.");
  }
  imagine_gpus(request.gpus.value_or(0), machine, rates);
  for (int axis = 0; request.block_size && axis < 2; ++axis) {
    int& size = (*request.block_size)[axis];
    size = std::min(divide_up(size, workload.widest_ratio), workload.grid[axis]);
  }
  const Problem problem{workload, machine, rates, request, in_windows};

  Plan plan = choose_devices(problem, warnings);
  refuse_small_cap("--gpu-memory", request.gpu_memory, plan.predicted.gpu_bytes, request);
  refuse_small_cap("--host-memory", request.host_memory, plan.predicted.host_bytes, request);
  plan.order.tile_width = request.cpu_tile.value_or(
      problem.costs().tile_width(plan.order.fused_steps) * workload.widest_ratio);
  plan.runtime.streams_per_gpu =
      workload.blocks(plan.cut.block_size) > 1 && !plan.order.on_demand ? 2 : 1;

  for (const std::string& cause : machine.gpus_left_out) warnings.push_back(cause + ".");
  if (plan.runtime.cpus > 0 && plan.runtime.cpus + plan.runtime.gpus > machine.cores) {
    warnings.push_back(fmt::format("{} threads will share {} cores, which slows the run.",
                                   plan.runtime.cpus + plan.runtime.gpus, machine.cores));
  }
  if (plan.runtime.scratch_bytes > 0 && machine.scratch.in_memory) {
    warnings.push_back(
        fmt::format("the scratch folder {} is itself held in memory. Choose a disk with --scratch.",
                    machine.scratch.path));
  }
  return plan;
}

Warnings find_shortages(const RunSetup& setup, const Place& grid_place) {
  const Plan& plan = setup.plan;
  const Machine& machine = setup.machine;
  Warnings shortages;
  if (plan.ram_bytes() > machine.memory_bytes ||
      plan.runtime.scratch_bytes > machine.scratch.free_bytes) {
    shortages.push_back(grid_place.describe(fmt::format(
        "{}the grid of {} points needs {} with its seismograms, but this machine has {} of "
        "memory{}, "
        "and {} free in the scratch folder {}. Choose a larger disk with --scratch, or use a "
        "smaller domain or a wider spacing.",
        plan.cut.division.is_shared() ? "this rank's part of " : "",
        setup.widest_ratio > 1 ? format_count(setup.points)
                               : fmt::format("{}", fmt::join(setup.grid, " x ")),
        format_bytes(setup.ranks.empty() ? plan.predicted.memory_bytes
                                         : setup.ranks[plan.cut.division.rank].memory_bytes),
        format_bytes(machine.memory_bytes),
        plan.host_memory ? " with a cap of " + format_bytes(*plan.host_memory) : "",
        format_bytes(machine.scratch.free_bytes), machine.scratch.path)));
  }
  if (plan.runtime.gpus > std::ssize(machine.gpus)) {
    shortages.push_back(
        machine.gpus.empty()
            ? fmt::format("--gpus {}: there is no GPU to use ({}). Leave the flag out, and "
                          "STARPU_NCUDA unset, to run on the cores.",
                          plan.runtime.gpus, machine.why_no_gpu)
            : fmt::format("--gpus {}: this machine has only {}.", plan.runtime.gpus,
                          machine.gpus.size()));
    return shortages;
  }
  double room = 0;
  for (int gpu = 0; gpu < plan.runtime.gpus; ++gpu)
    room = std::max(room, machine.gpus[gpu].usable_bytes(plan.runtime.gpu_memory));
  if (plan.predicted.gpu_bytes > room) {
    shortages.push_back(fmt::format(
        "the blocks in use at once take {}, which is too much for a GPU that offers {}. Use a "
        "smaller --block-size or --wavefront.",
        format_bytes(plan.predicted.gpu_bytes), format_bytes(room)));
  }
  return shortages;
}

}  // namespace starquake
