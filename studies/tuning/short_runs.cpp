#include "studies/tuning/short_runs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <cmath>
#include <numeric>
#include <utility>

#include "energy/metering.hpp"
#include "solver/solve.hpp"

namespace starquake {
namespace {

/// Others on the machine only ever add time, so the fastest of a few stretches counts.
constexpr int kStretches = 3;
/// How much faster than predicted a run may be, and still last as long as is asked.
constexpr double kMostSurprise = 8;
/// A run may be longer than its case only within these, since sources and receivers take memory.
constexpr double kMostSteps = 2e5;
constexpr double kMostReadings = 64e6;

}  // namespace

ShortRuns::ShortRuns(const Scenario& scenario, const Problem& problem, Objective objective,
                     std::optional<double> assumed_watts, Observer observer,
                     const std::vector<Counters::Event>& events)
    : scenario_(scenario),
      problem_(problem),
      needs_energy_(objective != Objective::time),
      assumed_watts_(assumed_watts),
      observer_(std::move(observer)),
      counters_(events) {
  if (!needs_energy_) return;
  std::vector<int> gpus(
      std::min<std::size_t>(problem.machine.gpus.size(), problem.request.gpus.value_or(INT_MAX)));
  std::iota(gpus.begin(), gpus.end(), 0);
  meters_ = find_meters(problem.machine, gpus);
  if (!meters_.found.empty() || assumed_watts) return;
  throw InputError(fmt::format(
      "--objective {} needs an energy meter, and there is none for the devices in use. {}{}"
      "With --assume-watts, it ranks the settings as time does.",
      name_of(objective), fmt::join(meters_.hints, " "), meters_.hints.empty() ? "" : " "));
}

std::vector<std::string> ShortRuns::middle_names() const {
  if (has_counters()) return counters_.names();
  return {"bytes moved", "idle time", "task count"};
}

Measurement ShortRuns::measure(const Settings& settings, double seconds) {
  Warnings ignored;
  const RunSetup setup = set_up(scenario_, problem_.machine, problem_.rates,
                                completed(problem_.request, settings), ignored);
  const auto covers_gpu = [](const Meter& meter) { return meter.covers == "gpu"; };
  if (setup.plan.runtime.gpus == 0 && !meters_.found.empty() &&
      std::ranges::all_of(meters_.found, covers_gpu))
    throw RunError("the cores would do all the work, and no meter covers them");
  const int pass = setup.plan.order.pass_steps();
  const int stretches =
      meters_.found.empty() && !setup.plan.order.is_out_of_core() ? kStretches : 1;
  const double least_seconds = shortest_metering(meters_);
  const double stretch = std::max(seconds / stretches, 1.5 * least_seconds);
  const auto steps_for = [&](double step_seconds) {
    return pass * static_cast<int>(std::clamp(std::round(stretch / step_seconds / pass), 1.0,
                                              std::max(1.0, kMostSteps / pass)));
  };
  const double room = std::max<double>(
      scenario_.steps, std::min(kMostSteps, kMostReadings / (problem_.workload.channels + 1)));
  const int room_steps = pass * std::max(1, static_cast<int>(room / (stretches * pass)));
  const int most_steps =
      std::min(steps_for(setup.plan.predicted.seconds / setup.steps / kMostSurprise), room_steps);
  const int warm_up =
      needs_models(setup.plan.runtime.scheduler) ? calibration_steps(setup.plan) : 0;

  Scenario scenario = scenario_;
  scenario.steps = warm_up + pass + stretches * (least_seconds > 0 ? room_steps : most_steps);
  if (!needs_energy_) scenario.initial_state = nullptr;  // zeros take as long, but less power
  runtime_.reset();
  runtime_ = engine_.lease(setup.plan.runtime, problem_.machine);
  Simulation simulation(*runtime_, scenario, setup);
  simulation.advance(warm_up, observer_);
  // Out of core, no pass leaves anything warm for the next.
  double step_seconds = setup.plan.order.is_out_of_core()
                            ? setup.plan.predicted.seconds / setup.steps
                            : time(simulation, pass).seconds;
  std::optional<Measurement> best;
  for (int done = 0; done < stretches; ++done) {
    const Measurement run = time(simulation, std::min(most_steps, steps_for(step_seconds)),
                                 least_seconds, scenario.steps);
    if (needs_energy_ && !run.joules)
      throw RunError("the energy was not measured. " + energy_.note);
    step_seconds = run.seconds;
    if (!best || run.seconds < best->seconds) best = run;
  }
  return *best;
}

Measurement ShortRuns::time(Simulation& simulation, int steps, double least_seconds,
                            int last_step) {
  simulation.take_task_counts();
  runtime_->take_usage();
  const std::vector<double> before = counters_.read();
  Metering metering(meters_);
  const auto start = std::chrono::steady_clock::now();
  // The steps come from an earlier pace, which a busy moment may have made far too slow.
  double seconds = 0;
  for (int more = std::exchange(steps, 0); more > 0;) {
    simulation.advance(more, observer_);
    steps += more;
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    more = seconds < least_seconds ? std::min(steps, last_step - simulation.steps_done()) : 0;
  }
  energy_ = metering.finish(seconds);
  if (meters_.found.empty() && assumed_watts_) energy_.assume(*assumed_watts_, seconds);

  Features counts = counters_.read();
  for (std::size_t n = 0; n < counts.size(); ++n) counts[n] -= before[n];
  if (!has_counters()) {
    const Usage usage = runtime_->take_usage();
    counts.resize(3);
    for (const Usage::Transfer& transfer : usage.transfers) counts[0] += transfer.bytes;
    for (const Usage::Worker& worker : usage.workers)
      counts[1] += 1e9 * (seconds - worker.busy_seconds);
    for (const auto& [name, count] : simulation.take_task_counts())
      counts[2] += static_cast<double>(count.cpu + count.cuda);
  }
  Measurement run{seconds / steps};
  if (energy_.joules) run.joules = *energy_.joules / steps;
  for (const double count : counts) run.middle.push_back(std::log1p(std::max(0.0, count) / steps));
  return run;
}

}  // namespace starquake
