#include "solver/solve.hpp"

#include <algorithm>
#include <chrono>

#include "schedulers/resident.hpp"
#include "solver/workload.hpp"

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

}  // namespace

RunSetup set_up(const Scenario& scenario, const Machine& machine, const Rates& rates,
                const Request& request, Warnings& warnings) {
  const Grid grid(scenario);
  const Plan plan = make_plan(workload_of(scenario), machine, rates, request, warnings);
  const Partition partition(grid.size, plan);
  return {.grid = grid.size,
          .blocks = partition.count(),
          .steps = scenario.steps,
          .time_step = scenario.time_step,
          .plan = plan,
          .regions = regions_of(plan, partition),
          .machine = machine};
}

Results solve(const Scenario& scenario, const RunSetup& setup, const Observer& observer,
              int warm_up_steps) {
  // Until the time loop starts, the observer may stop the run but sees no progress.
  const Observer waiting = [&](const Progress&) {
    if (observer) observer({});
  };
  Runtime runtime(setup.plan, setup.machine, custom_policy(setup.plan));
  if (setup.plan.calibrate && !setup.plan.is_resident())
    calibrate(runtime, scenario, setup, waiting);
  Simulation simulation(runtime, scenario, setup);
  simulation.advance(warm_up_steps, waiting);
  simulation.take_task_counts();
  runtime.take_usage();

  const auto start = std::chrono::steady_clock::now();
  simulation.advance(scenario.steps, observer);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  Results results{.seconds = elapsed.count(),
                  .tasks = simulation.take_task_counts(),
                  .usage = runtime.take_usage(),
                  .rebalances = simulation.owners().rebalances(),
                  .slowness = simulation.owners().slowness(),
                  .checksum = simulation.fields().checksum(),
                  .seismograms = simulation.seismograms()};
  results.usage.peak_bytes["host"] = peak_resident_bytes();  // the checksum counts too
  return results;
}

}  // namespace starquake
