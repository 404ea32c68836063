#include "solver/solve.hpp"

#include <algorithm>
#include <chrono>

#include "energy/metering.hpp"
#include "schedulers/resident.hpp"
#include "solver/workload.hpp"
#include "support/sizes.hpp"

namespace starquake {
namespace {

/// StarPU trusts a model after ten measurements, per kind of worker.
constexpr int kCalibrationStepsPerKind = 12;

/// Runs a throwaway copy, so that the real one starts from the same state as without it.
void calibrate(Runtime& runtime, Scenario scenario, const RunSetup& setup,
               const Observer& observer) {
  scenario.steps = kCalibrationStepsPerKind * (setup.plan.gpus + std::min(setup.plan.cpus, 1));
  Simulation(runtime, scenario, setup).advance(scenario.steps, observer);
}

std::vector<Region> regions_of(const Plan& plan, const Partition& partition) {
  const Shares& shares = plan.shares;
  std::vector<Region> regions;
  for (int device = 0; device <= plan.gpus; ++device) {
    if (shares.rows(device) == 0) continue;
    regions.push_back({device < plan.gpus ? "cuda" + std::to_string(device) : "cpu",
                       partition.begin(shares.axis, shares.begin(device)),
                       partition.begin(shares.axis, shares.ends[device])});
  }
  return regions;
}

TraceKey key_of(const Runtime& runtime, const Partition& partition) {
  TraceKey key = runtime.names();
  for (int axis = 0; axis < 2; ++axis) {
    for (int row = 0; row <= partition.count(axis); ++row) {
      key.edges[axis].push_back(partition.begin(axis, row));
    }
  }
  return key;
}

}  // namespace

Tracing tracing_for(const RunSetup& setup, const std::string& folder) {
  constexpr double kTaskBytes = 4 << 10;
  constexpr double kLeast = 64 * kMebibyte;
  const Plan& plan = setup.plan;
  const double tasks = 2.0 * setup.steps * static_cast<double>(setup.blocks) *
                       (plan.halo_tasks ? 2 : 1) * (plan.window ? 4 : 1);
  const double spare = plan.host_memory.value_or(setup.machine.memory_bytes) - plan.ram_bytes();
  return {folder, std::max(kLeast, std::min({tasks * kTaskBytes, spare / 4, 1024 * kMebibyte}))};
}

RunSetup set_up(const Scenario& scenario, const Machine& machine, const Rates& rates,
                const Request& request, Warnings& warnings) {
  const Grid grid(scenario);
  const Workload workload = workload_of(scenario);
  const Plan plan = make_plan(workload, machine, rates, request, warnings);
  const Partition partition(grid.size, plan);
  return {.grid = grid.size,
          .blocks = partition.count(),
          .steps = scenario.steps,
          .time_step = scenario.time_step,
          .operations_per_update = workload.operations,
          .plan = plan,
          .regions = regions_of(plan, partition),
          .machine = machine};
}

Results solve(const Scenario& scenario, const RunSetup& setup, const Observer& observer,
              int warm_up_steps, const Keeping* keeping) {
  // Until the time loop starts, the observer may stop the run but sees no progress.
  const Observer waiting = [&](const Progress&) {
    if (observer) observer({});
  };
  Runtime runtime(setup.plan, setup.machine, custom_policy(setup.plan));
  if (setup.plan.calibrate && !setup.plan.is_resident())
    calibrate(runtime, scenario, setup, waiting);
  Simulation simulation(runtime, scenario, setup,
                        keeping != nullptr ? keeping->folder.snapshots() : nullptr,
                        keeping != nullptr ? keeping->folder.resumed() : nullptr);
  simulation.advance(warm_up_steps, waiting);
  simulation.take_task_counts();
  runtime.take_usage();

  Metering metering(find_meters(setup.machine, runtime.seats().cuda_devices()));
  runtime.record(true);
  const auto start = std::chrono::steady_clock::now();
  double checkpoint_seconds = 0;
  if (keeping != nullptr) {
    checkpoint_seconds = advance_with_checkpoints(simulation, scenario, observer, *keeping);
  } else {
    simulation.advance(scenario.steps, [&](const Progress& progress) {
      if (observer) observer({progress.steps_done - warm_up_steps, progress.peak});
    });
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  runtime.record(false);
  Results results{.seconds = elapsed.count(),
                  .checkpoint_seconds = checkpoint_seconds,
                  .energy = metering.finish(elapsed.count()),
                  .tasks = simulation.take_task_counts(),
                  .usage = runtime.take_usage(),
                  .trace_key = key_of(runtime, Partition(setup.grid, setup.plan)),
                  .rebalances = simulation.owners().rebalances(),
                  .slowness = simulation.owners().slowness(),
                  .checksum = simulation.fields().checksum(),
                  .seismograms = simulation.seismograms(),
                  .peak_motion = simulation.peak_motion()};
  results.usage.peak_bytes["host"] = peak_resident_bytes();  // the checksum counts too
  return results;
}

}  // namespace starquake
