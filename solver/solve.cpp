#include "solver/solve.hpp"

#include <algorithm>
#include <chrono>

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

}  // namespace

RunSetup set_up(const Scenario& scenario, const Machine& machine, const Request& request,
                Warnings& warnings) {
  const Grid grid(scenario);
  const std::unique_ptr<Equation> equation = make_equation(scenario);
  const Workload workload{grid.size, [&](const std::array<int, 2>& block_size) {
                            return BlockStore::estimate_bytes(grid, *equation, block_size) +
                                   Recorder::estimate_bytes(scenario, equation->phases()[0]);
                          }};
  const Plan plan = make_plan(workload, machine, request, warnings);
  return {.grid = grid.size,
          .blocks = Partition(grid.size, plan.block_size).count(),
          .steps = scenario.steps,
          .time_step = scenario.time_step,
          .plan = plan,
          .machine = machine};
}

Results solve(const Scenario& scenario, const RunSetup& setup, const Observer& observer,
              int warm_up_steps) {
  // Until the time loop starts, the observer may stop the run but sees no progress.
  const Observer waiting = [&](const Progress&) {
    if (observer) observer({});
  };
  Runtime runtime(setup.plan, setup.machine);
  if (setup.plan.calibrate) calibrate(runtime, scenario, setup, waiting);
  Simulation simulation(runtime, scenario, setup);
  simulation.advance(warm_up_steps, waiting);
  simulation.take_task_counts();

  const auto start = std::chrono::steady_clock::now();
  simulation.advance(scenario.steps, observer);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {.seconds = elapsed.count(),
          .tasks = simulation.take_task_counts(),
          .checksum = simulation.fields().checksum(),
          .seismograms = simulation.seismograms()};
}

}  // namespace starquake
