#include "studies/calibration/calibration.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "codelets/equations/synthetic.hpp"
#include "schedulers/resident.hpp"
#include "solver/solve.hpp"

namespace starquake {
namespace {

using Grid3 = std::array<int, 3>;

/// One synthetic problem, ready to be timed.
class Trial {
 public:
  /// The devices before `first_processor` take no part.
  Trial(Runtime& runtime, const Machine& machine, const Grid3& grid, const Rates& assumed,
        const Options& request, int first_processor)
      : scenario_(synthetic_scenario(grid, 0, 1)) {
    scenario_.initial_state = nullptr;  // zeros take as long, and are much quicker to set up
    Warnings ignored;
    setup_ = set_up(scenario_, machine, assumed, request, ignored);
    setup_.plan.owners.first_processor = first_processor;
    simulation_ = std::make_unique<Simulation>(runtime, scenario_, setup_);
    simulation_->advance(1);
  }

  /// The seconds of a step, in the best stretch so far.
  double time(int steps) {
    const auto start = std::chrono::steady_clock::now();
    simulation_->advance(steps);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    best_ = std::min(best_, elapsed.count() / steps);
    return best_;
  }

  /// The rate with which the planner would have predicted that.
  [[nodiscard]] Curve curve(const Curve& assumed) const {
    return {{{setup_.points, assumed.at(setup_.points) * setup_.plan.predicted.seconds / best_}}};
  }

 private:
  Scenario scenario_;
  RunSetup setup_;
  std::unique_ptr<Simulation> simulation_;
  double best_ = HUGE_VAL;
};

/// A grid of about that many points, unless they would take much of the memory.
Grid3 grid_of(double points, double memory_bytes) {
  constexpr int kDepth = 128;
  constexpr double kBytesPerPoint = 200;  // five times what it takes
  const double columns = std::min(points, memory_bytes / kBytesPerPoint) / kDepth;
  const int side = std::max(16, static_cast<int>(std::sqrt(columns)));
  return {side, side, kDepth};
}

constexpr double kLargestPoints = 8e6;

/// The two tiles take turns, since a shared machine changes its pace.
void measure_one_core(Runtime& runtime, const Machine& machine, Rates& rates) {
  constexpr int kTurns = 4;
  const Grid3 square = grid_of(7e5, machine.memory_bytes);
  const Grid3 grid{square[0] / 3, square[1] * 3, square[2]};  // with room for long rows
  const Options request{.cpus = 1, .gpus = 0, .wavefront = 2};
  Rates in_l3 = rates;
  in_l3.tiles_in_l3 = true;
  Trial narrow(runtime, machine, grid, rates, request, runtime.processors().gpus());
  Trial wide(runtime, machine, grid, in_l3, request, runtime.processors().gpus());
  for (int turn = 0; turn < kTurns; ++turn) rates.tiles_in_l3 = wide.time(2) < narrow.time(2);
  rates.one_core = (rates.tiles_in_l3 ? wide : narrow).curve(rates.one_core);
}

void measure_all_cores(Runtime& runtime, const Machine& machine, Rates& rates) {
  const int cpus = runtime.processors().cpus();
  // Taking all to be as fast as one makes the prediction proportional to this rate.
  rates.all_cores = {{{1, rates.one_core.at(1) * machine.cores}}};
  Trial trial(runtime, machine, grid_of(std::min(kLargestPoints, 1e6 * cpus), machine.memory_bytes),
              rates, {.cpus = cpus, .gpus = 0, .wavefront = 2}, runtime.processors().gpus());
  trial.time(4);
  trial.time(4);
  rates.all_cores = trial.curve(rates.all_cores);
}

GpuRates measure_gpu(Runtime& runtime, const Machine& machine, int gpu) {
  const auto step_seconds = [&](const Grid3& grid) {
    Trial trial(runtime, machine, grid, typical_rates(1, 1), {.cpus = 0, .gpus = 1, .wavefront = 1},
                gpu);
    trial.time(16);
    return trial.time(16);
  };
  // Longer than this is another process's turn on the GPU, which may be gone by the next run.
  constexpr double kLongestFixed = 200e-6;
  const double fixed = std::min(kLongestFixed, step_seconds({8, 8, 8}));
  GpuRates rates{
      .task_seconds = fixed,
      .bus_bytes_per_second =
          1e6 * starpu_transfer_bandwidth(STARPU_MAIN_RAM, runtime.processors().memory_node(gpu))};
  rates.was_busy = machine.gpus[gpu].is_busy;
  const double memory =
      std::min(machine.memory_bytes, machine.gpus[gpu].usable_bytes(std::nullopt));
  for (const Grid3& grid : {grid_of(kLargestPoints / 8, memory), grid_of(kLargestPoints, memory)}) {
    const double points = 1.0 * grid[0] * grid[1] * grid[2];
    const double seconds = step_seconds(grid);
    rates.updates.refresh({points, points / std::max(seconds - fixed, seconds / 2)});
  }
  return rates;
}

}  // namespace

Rates measure_rates(const Machine& machine, bool saved_models) {
  const auto gpus = static_cast<int>(machine.gpus.size());
  const RuntimeSettings workers{.scheduler = std::string(kResidentScheduler),
                                .cpus = std::max(1, machine.cores - gpus),
                                .gpus = gpus,
                                .saved_models = saved_models};
  Runtime runtime(workers, machine, custom_policy(workers));
  Rates rates = typical_rates(machine.cores, 0);
  measure_one_core(runtime, machine, rates);
  measure_all_cores(runtime, machine, rates);
  for (int gpu = 0; gpu < gpus; ++gpu) rates.gpus.push_back(measure_gpu(runtime, machine, gpu));
  return rates;
}

}  // namespace starquake
