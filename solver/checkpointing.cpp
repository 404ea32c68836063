#include "solver/checkpointing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace starquake {

double advance_with_checkpoints(Simulation& simulation, const Scenario& scenario,
                                const Observer& observer, const Keeping& keeping) {
  using Clock = std::chrono::steady_clock;
  const CheckpointPlan& plan = scenario.checkpoints;
  const int period = plan.every_steps.value_or(kMaxSteps);
  std::chrono::duration<double> spent{};
  while (true) {
    const Clock::time_point start = Clock::now();
    Demand demand = Demand::none;
    const auto poll = [&] {
      demand = std::max(demand, keeping.take_demand());
      const std::chrono::duration<double, std::ratio<60>> minutes = Clock::now() - start;
      return demand != Demand::none ||
             (plan.every_minutes && minutes.count() >= *plan.every_minutes);
    };
    const int before = simulation.steps_done();
    simulation.advance(std::min(scenario.steps - before, period - before % period), observer, poll);
    const int step = simulation.steps_done();
    if (step == scenario.steps) return spent.count();

    poll();
    const Clock::time_point paused = Clock::now();
    try {
      keeping.folder.add(step, [&](const std::filesystem::path& file) { simulation.save(file); });
      keeping.saved(step);
    } catch (const std::runtime_error& error) {
      if (demand == Demand::stop) throw;
      keeping.failed(error.what());
    }
    spent += Clock::now() - paused;
    if (demand == Demand::stop) {
      throw Interrupted(
          fmt::format("stopped by a signal at step {} of {}; add --resume to go on from there",
                      step, scenario.steps));
    }
  }
}

}  // namespace starquake
