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
  // Ranks must stop at the same step. They agree on that a few times a second, by a count of
  // passes.
  constexpr double kSecondsToAgree = 0.2;
  const Ranks& ranks = simulation.ranks();
  const int passes_to_agree =
      ranks.is_alone()
          ? 1
          : static_cast<int>(std::clamp(kSecondsToAgree / simulation.pass_seconds(), 1.0, 1000.0));
  int passes = 0;
  std::chrono::duration<double> spent{};
  while (true) {
    const Clock::time_point start = Clock::now();
    Demand demand = Demand::none;
    const auto poll = [&] {
      Demand own = keeping.take_demand();
      const std::chrono::duration<double, std::ratio<60>> minutes = Clock::now() - start;
      if (plan.every_minutes && minutes.count() >= *plan.every_minutes &&
          simulation.steps_done() < scenario.steps_in_duration)
        own = std::max(own, Demand::checkpoint);
      for (const Demand any : ranks.all_gather(own)) demand = std::max(demand, any);
      return demand != Demand::none;
    };
    const int before = simulation.steps_done();
    // One beyond the duration could not serve a longer run, so none is due there.
    const std::int64_t due = std::int64_t{before} + period - before % period;
    const int end = due < std::min(scenario.steps, scenario.steps_in_duration)
                        ? static_cast<int>(due)
                        : scenario.steps;
    simulation.advance(end - before, observer,
                       [&] { return ++passes % passes_to_agree == 0 && poll(); });
    const int step = simulation.steps_done();
    if (step == scenario.steps) return spent.count();

    poll();
    const Clock::time_point paused = Clock::now();
    try {
      keeping.folder.add(step, [&](const std::filesystem::path& file) { simulation.save(file); });
      keeping.saved(step);
    } catch (const std::runtime_error& error) {
      ranks.check();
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
