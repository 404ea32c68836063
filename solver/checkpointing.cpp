#include "solver/checkpointing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "solver/checkpoint_pace.hpp"

namespace starquake {
namespace {

/// The checkpoints of a case that asks for none. All ranks call make_room() together.
class DefaultCheckpoints {
 public:
  DefaultCheckpoints(const Simulation& simulation, const Scenario& scenario, const Keeping& keeping)
      : simulation_(simulation), scenario_(scenario), keeping_(keeping) {}

  /// As far as this rank can tell.
  bool is_due() {
    return keeping_.clock && !scenario_.checkpoints.is_periodic() &&
           pace_.is_due(keeping_.clock(), [&] { return predict_seconds(); });
  }

  /// False if the disk has no room. The user hears of that once.
  bool make_room() {
    try {
      keeping_.folder.make_room(bytes());
      return true;
    } catch (const RunError& error) {
      simulation_.ranks().check();
      if (!std::exchange(has_lacked_room_, true)) keeping_.failed(error.what());
      pace_.note_skipped(keeping_.clock());
      return false;
    }
  }

  [[nodiscard]] double now() const { return keeping_.clock ? keeping_.clock() : 0; }
  void note_written(double begun) { pace_.note_written(begun, now()); }

 private:
  [[nodiscard]] double bytes() const {
    const StoredState stored(make_schemes(scenario_), simulation_.steps_done());
    const std::size_t channels = scenario_.receivers.size() * scenario_.output.components();
    return static_cast<double>(stored.floats(channels)) * sizeof(float);
  }

  /// From a sample of this rank's part. The others write theirs at about the same time.
  [[nodiscard]] double predict_seconds() const {
    constexpr double kSampleBytes = 16 << 20;  // for each node
    constexpr double kGathering = 1.25;        // the fields also come from GPUs or the scratch file
    const Ranks& ranks = simulation_.ranks();
    const double own = bytes() / ranks.count();
    const double sample =
        std::min(own, kSampleBytes / static_cast<double>(ranks.on_this_node().size()));
    try {
      return kGathering * own / sample *
             keeping_.folder.time_writing(static_cast<std::size_t>(sample));
    } catch (const RunError&) {
      return 0;  // the checkpoint then fails too, and tells why
    }
  }

  const Simulation& simulation_;
  const Scenario& scenario_;
  const Keeping& keeping_;
  CheckpointPace pace_;
  bool has_lacked_room_ = false;
};

}  // namespace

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
  DefaultCheckpoints defaults(simulation, scenario, keeping);
  while (true) {
    const Clock::time_point start = Clock::now();
    Demand demand = Demand::none;
    const auto poll = [&] {
      Demand own = keeping.take_demand();
      const bool serves_longer_runs = simulation.steps_done() < scenario.steps_in_duration;
      const std::chrono::duration<double, std::ratio<60>> minutes = Clock::now() - start;
      if (plan.every_minutes && minutes.count() >= *plan.every_minutes && serves_longer_runs)
        own = std::max(own, Demand::checkpoint);
      bool is_due = true;  // the slowest writer decides
      for (const auto& [any, its_due] :
           ranks.all_gather(std::pair(own, serves_longer_runs && defaults.is_due()))) {
        demand = std::max(demand, any);
        is_due = is_due && its_due;
      }
      return demand != Demand::none || is_due;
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
    const double begun = defaults.now();
    if (demand == Demand::none && !plan.is_periodic() && !defaults.make_room()) continue;
    try {
      keeping.folder.add(step, [&](const std::filesystem::path& file) { simulation.save(file); });
      keeping.saved(step);
    } catch (const std::runtime_error& error) {
      ranks.check();
      if (demand == Demand::stop) throw;
      keeping.failed(error.what());
    }
    defaults.note_written(begun);
    spent += Clock::now() - paused;
    if (demand == Demand::stop) {
      throw Interrupted(
          fmt::format("stopped by a signal at step {} of {}; add --resume to go on from there",
                      step, scenario.steps));
    }
  }
}

}  // namespace starquake
