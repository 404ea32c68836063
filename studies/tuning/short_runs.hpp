#pragma once

#include <string>
#include <vector>

#include "energy/meter.hpp"
#include "runtime/counters.hpp"
#include "solver/engine.hpp"
#include "solver/simulation.hpp"
#include "studies/tuning/tuner.hpp"

namespace starquake {

/// Times a few steps of a scenario, with one setting after another.
class ShortRuns {
 public:
  /// The scenario and the problem must outlive it. With an objective of energy, it needs meters or
  /// `assumed_watts`, or throws InputError. The observer may stop a run.
  ShortRuns(const Scenario& scenario, const Problem& problem, Objective objective,
            std::optional<double> assumed_watts, Observer observer,
            const std::vector<Counters::Event>& events = Counters::hardware_events());

  /// For about that many seconds, after a warm-up. Throws RunError.
  Measurement measure(const Settings& settings, double seconds);

  /// Stops StarPU, which holds on to the workers and to the environment's variables.
  void stop() {
    runtime_.reset();
    engine_.stop();
  }

  [[nodiscard]] bool has_counters() const { return !counters_.names().empty(); }
  [[nodiscard]] const std::string& why_no_counters() const { return counters_.refusal(); }
  /// Of the figures in a measurement's middle.
  [[nodiscard]] std::vector<std::string> middle_names() const;
  /// What the latest joules cover.
  [[nodiscard]] const Energy& energy() const { return energy_; }

 private:
  /// Goes on beyond those steps, within the scenario's `last_step`, until it has taken
  /// `least_seconds`.
  Measurement time(Simulation& simulation, int steps, double least_seconds = 0, int last_step = 0);

  const Scenario& scenario_;
  const Problem& problem_;
  bool needs_energy_;
  std::optional<double> assumed_watts_;
  Observer observer_;
  Counters counters_;  // before any worker starts, so that it counts them
  Meters meters_;      // the same for every setting, or their joules could not be compared
  Energy energy_;
  Engine engine_{Engine::Keeps::any_medium};
  Engine::Lease runtime_;
};

}  // namespace starquake
