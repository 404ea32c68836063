#include "studies/calibration.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "scenario/synthetic.hpp"
#include "schedulers/resident.hpp"
#include "solver/solve.hpp"

namespace starquake {
namespace {

using Grid3 = std::array<int, 3>;

constexpr double kDepth = 128;

/// Runs synthetic problems on parts of one StarPU.
class Bench {
 public:
  Bench(const Machine& machine, const Plan& workers)
      : machine_(machine), runtime_(workers, machine, custom_policy(workers)) {}

  /// The rate of one core, or of all if each did as well as one of these.
  Curve::Sample on_cores(int cpus, const Grid3& grid) {
    const Rates assumed = typical_rates(machine_.cores, 0);
    const Scenario scenario = at_rest(grid);
    RunSetup setup = plan(scenario, assumed, {.cpus = cpus, .gpus = 0, .wavefront = 1});
    const double predicted = setup.plan.predicted_seconds;
    // The GPUs' seats come first.
    setup.plan.gpus = runtime_.seats().gpus();
    setup.plan.shares.ends.insert(setup.plan.shares.ends.begin(), setup.plan.gpus, 0);
    const double each = assumed.per_core(cpus, machine_.cores, setup.points());
    return {setup.points(),
            (cpus == 1 ? 1 : machine_.cores) * each * predicted / step_seconds(scenario, setup)};
  }

  /// The seconds of a step of one block.
  double on_gpu(int gpu, const Grid3& grid) {
    const Scenario scenario = at_rest(grid);
    RunSetup setup = plan(scenario, typical_rates(1, 1), {.cpus = 0, .gpus = 1});
    setup.plan.gpus = gpu + 1;
    setup.plan.shares.ends.insert(setup.plan.shares.ends.begin(), gpu, 0);
    return step_seconds(scenario, setup);
  }

  [[nodiscard]] double bus_bytes_per_second(int gpu) const {
    return 1e6 * starpu_transfer_bandwidth(STARPU_MAIN_RAM, runtime_.seats().memory_node(gpu));
  }

 private:
  /// The kernels take as long on zeros, which are much quicker to set up.
  static Scenario at_rest(const Grid3& grid) {
    Scenario scenario = synthetic_scenario(grid, 0, 1);
    scenario.initial_state = nullptr;
    return scenario;
  }

  [[nodiscard]] RunSetup plan(const Scenario& scenario, const Rates& rates,
                              const Request& request) const {
    Warnings ignored;
    return set_up(scenario, machine_, rates, request, ignored);
  }

  /// The better of two stretches, after one step to warm up and to size them.
  double step_seconds(const Scenario& scenario, const RunSetup& setup) {
    constexpr double kStretchSeconds = 0.01;
    Simulation simulation(runtime_, scenario, setup);
    const auto time = [&](int steps) {
      const auto start = std::chrono::steady_clock::now();
      simulation.advance(steps);
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
             steps;
    };
    time(1);
    const auto steps = static_cast<int>(std::clamp(kStretchSeconds / time(1), 3.0, 64.0));
    return std::min(time(steps), time(steps));
  }

  const Machine& machine_;
  Runtime runtime_;
};

/// A grid of about that many points.
Grid3 grid_of(double points) {
  const int side = std::max(16, static_cast<int>(std::sqrt(points / kDepth)));
  return {side, side, static_cast<int>(kDepth)};
}

}  // namespace

Rates measure_rates(const Machine& machine, bool saved_models) {
  constexpr double kBytesPerPoint = 64;  // with room to spare
  constexpr double kPointsPerCore = 7e5;
  constexpr double kMostPoints = 8e6;
  const auto gpus = static_cast<int>(machine.gpus.size());
  const int cpus = std::max(1, machine.cores - gpus);
  const double most = std::min(kMostPoints, machine.memory_bytes / 4 / kBytesPerPoint);
  Bench bench(machine, {.scheduler = std::string(kResidentScheduler),
                        .cpus = cpus,
                        .gpus = gpus,
                        .saved_models = saved_models});

  Rates rates = typical_rates(cpus, 0);
  rates.one_core = {{bench.on_cores(1, grid_of(std::min(most, kPointsPerCore)))}};
  rates.all_cores = {{bench.on_cores(cpus, grid_of(std::min(most, kPointsPerCore * cpus)))}};
  for (int gpu = 0; gpu < gpus; ++gpu) {
    const double fixed = bench.on_gpu(gpu, {8, 8, 8});
    GpuRates measured{.task_seconds = fixed / 2,
                      .bus_bytes_per_second = bench.bus_bytes_per_second(gpu)};
    const double largest = std::min(most, machine.gpus[gpu].memory_bytes / 4 / kBytesPerPoint);
    for (const Grid3& grid : {grid_of(largest / 8), grid_of(largest)}) {
      const double points = 1.0 * grid[0] * grid[1] * grid[2];
      const double seconds = bench.on_gpu(gpu, grid);
      measured.updates.samples.push_back({points, points / std::max(seconds - fixed, seconds / 2)});
    }
    rates.gpus.push_back(measured);
  }
  return rates;
}

}  // namespace starquake
