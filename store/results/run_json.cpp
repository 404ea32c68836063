#include "store/results/run_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "store/results/common_json.hpp"
#include "store/results/plan_json.hpp"
#include "support/text/anonymous.hpp"

namespace starquake {
namespace {

Json usage_json(const Usage& usage, double seconds) {
  Json json{{"workers", Json::array()}, {"transfers", Json::array()}};
  for (const Usage::Worker& worker : usage.workers) {
    const double busy = std::min(1.0, worker.busy_seconds / seconds);
    json["workers"].push_back({{"name", worker.name}, {"busy", busy}, {"idle", 1 - busy}});
  }
  for (const auto& [from, to, bytes] : usage.transfers) {
    json["transfers"].push_back({{"from", from}, {"to", to}, {"bytes", bytes_json(bytes)}});
  }
  for (const auto& [name, bytes] : usage.peak_bytes)
    json["peak_memory_bytes"][name] = bytes_json(bytes);
  return json;
}

Json efficiency_json(const std::optional<Efficiency>& efficiency) {
  const auto figure = [&](double Efficiency::*member) {
    return efficiency ? Json(*efficiency.*member) : Json();
  };
  return {{"joules", figure(&Efficiency::joules)},
          {"watts", figure(&Efficiency::watts)},
          {"energy_delay_product", figure(&Efficiency::energy_delay)},
          {"updates_per_joule", figure(&Efficiency::updates_per_joule)},
          {"gflops_per_watt", figure(&Efficiency::gflops_per_watt)}};
}

Json energy_json(const Energy& energy, double seconds, double updates, int operations_per_update) {
  Json meters = Json::array();
  std::set<std::string> covers;
  for (const auto& [meter, joules] : energy.readings) {
    meters.push_back(meter_json(meter));
    meters.back().update(
        {{"joules", or_null(joules)},
         {"share", energy.is_measured() ? Json(*joules / *energy.joules) : Json()}});
    if (energy.is_measured()) covers.insert(meter.covers);
  }
  Json json =
      efficiency_json(efficiency_of(energy.joules, seconds, updates, operations_per_update));
  json.update({{"operations_per_update", operations_per_update},
               {"measured", energy.is_measured()},
               {"assumed_watts", or_null(energy.assumed_watts)},
               {"too_short", energy.too_short},
               {"covers", covers},
               {"note", anonymous(energy.note)},
               {"meters", meters}});
  return json;
}

/// The keys that a run and a survey both end with.
Json outcome_json(const RunSetup& setup, double seconds, double updates, std::uint64_t checksum,
                  const Energy& energy, bool traced) {
  return {{"seconds", seconds},
          {"updates_per_second", updates / seconds},
          {"checksum", fmt::format("{:016x}", checksum)},
          {"energy", energy_json(energy, seconds, updates, setup.operations_per_update)},
          {"traced", traced}};
}

}  // namespace

Json run_json(const Scenario& scenario, const RunSetup& setup, const Results& results) {
  Json tasks = Json::object();
  for (const auto& [name, count] : results.tasks)
    tasks[name] = {{"cpu", count.cpu}, {"cuda", count.cuda}};
  Json json = plan_json(scenario, setup);
  json.update(outcome_json(setup, results.seconds, setup.updates(), results.checksum,
                           results.energy, setup.plan.runtime.tracing.has_value()));
  json.update({{"checkpoint_seconds", results.checkpoint_seconds},
               {"resumed_from_step", setup.first_step},
               {"older_scheme", scenario.has_older_scheme},
               {"tasks", tasks},
               {"rebalances", results.rebalances}});
  json.update(usage_json(results.usage, results.seconds));
  return json;
}

Json run_json(const Survey& survey, const RunSetup& setup, const SurveyResults& results) {
  using enum ShotOutcome::State;
  Json json = plan_json(survey, setup);
  for (std::size_t n = 0; n < results.shots.size(); ++n) {
    const ShotOutcome& shot = results.shots[n];
    json["shots"][n].update(
        {{"status", shot.is_done() ? "done" : "failed"},
         {"resumed", shot.state == done_earlier},
         {"older_scheme", shot.is_of_older_scheme},
         {"device", shot.device},
         {"seconds", shot.seconds},
         {"checksum", shot.is_done() ? Json(fmt::format("{:016x}", shot.checksum)) : Json()},
         {"error", shot.is_done() ? Json() : Json(anonymous(shot.error))}});
  }
  Json devices = Json::array();
  for (const SurveyDevice& device : results.devices) {
    devices.push_back({{"name", device.name}, {"slots", device.slots}, {"shots", device.shots}});
  }
  json.update({{"ranks", results.ranks},
               {"nodes", results.nodes},
               {"cpus", results.cpus},
               {"gpus", results.gpus},
               {"devices", devices},
               {"shots_done", results.count(done)},
               {"shots_resumed", results.count(done_earlier)},
               {"shots_failed", results.count(failed)}});
  json.update(outcome_json(setup, results.seconds, results.updates, results.checksum(),
                           results.energy, results.trace_key.has_value()));
  return json;
}

}  // namespace starquake
