#include "formats/run_json.hpp"

#include <fmt/format.h>

#include "support/version.hpp"

namespace starquake {
namespace {

constexpr int kJsonFormat = 1;

/// An integer wherever one can hold it.
Json bytes_json(double bytes) {
  return bytes < 9e18 ? Json(static_cast<std::int64_t>(bytes)) : Json(bytes);
}

Json cap_json(const std::optional<double>& bytes) { return bytes ? bytes_json(*bytes) : Json(); }

Json owners_json(const RunSetup& setup) {
  Json owners = Json::array();
  for (const Region& region : setup.regions) {
    Json owner{{"device", region.device}, {"x", {0, setup.grid[0]}}, {"y", {0, setup.grid[1]}}};
    owner[setup.plan.shares.axis == 0 ? "x" : "y"] = {region.begin, region.end};
    owners.push_back(owner);
  }
  return owners;
}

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

}  // namespace

Json versioned_json() { return {{"format", kJsonFormat}, {"version", kVersion}}; }

Json machine_json(const Machine& machine) {
  Json gpus = Json::array();
  for (const GpuInfo& gpu : machine.gpus) {
    gpus.push_back({{"name", gpu.name},
                    {"memory_bytes", bytes_json(gpu.memory_bytes)},
                    {"multiprocessors", gpu.multiprocessors}});
  }
  return {{"host", machine.host},
          {"cpu", machine.cpu},
          {"cores", machine.cores},
          {"numa_nodes", machine.numa_nodes},
          {"caches",
           {{"l1_bytes", bytes_json(machine.cache_bytes[0])},
            {"l2_bytes", bytes_json(machine.cache_bytes[1])},
            {"l3_bytes", bytes_json(machine.cache_bytes[2])}}},
          {"memory_bytes", bytes_json(machine.memory_bytes)},
          {"gpus", gpus}};
}

Json plan_json(const Scenario& scenario, const RunSetup& setup) {
  const Plan& plan = setup.plan;
  const double moment = scenario.moment();
  Json receivers = Json::array();
  for (const Receiver& receiver : scenario.receivers) {
    receivers.push_back({{"name", receiver.name}, {"position", receiver.position}});
  }
  Json json = versioned_json();
  json.update({{"physics", "elastic"},
               {"grid", setup.grid},
               {"spacing", scenario.domain.spacing},
               {"block_size", plan.block_size},
               {"blocks", setup.blocks},
               {"steps", setup.steps},
               {"time_step", setup.time_step},
               {"max_frequency", scenario.max_frequency()},
               {"moment", moment},
               {"magnitude", moment > 0 ? Json(magnitude_of_moment(moment)) : Json()},
               {"memory_bytes", bytes_json(plan.memory_bytes)},
               {"scheduler", plan.scheduler},
               {"cpus", plan.cpus},
               {"gpus", plan.gpus},
               {"ranks", 1},
               {"halo", plan.halo_tasks ? "tasks" : "inline"},
               {"wavefront", plan.wavefront},
               {"window", plan.window ? Json(*plan.window) : Json()},
               {"streams_per_gpu", plan.streams_per_gpu},
               {"owners", plan.is_resident() ? owners_json(setup) : Json()},
               {"gpu_memory", cap_json(plan.gpu_memory)},
               {"host_memory", cap_json(plan.host_memory)},
               {"scratch_bytes", bytes_json(plan.scratch_bytes)},
               {"predicted_seconds", plan.predicted_seconds},
               {"tuned", false},
               {"calibrated", plan.calibrate},
               {"machine", machine_json(setup.machine)},
               {"receivers", receivers}});
  return json;
}

Json run_json(const Scenario& scenario, const RunSetup& setup, const Results& results) {
  Json tasks = Json::object();
  for (const auto& [name, count] : results.tasks) {
    tasks[name] = {{"cpu", count.cpu}, {"cuda", count.cuda}};
  }
  Json json = plan_json(scenario, setup);
  json.update({{"seconds", results.seconds},
               {"updates_per_second", results.updates_per_second(setup)},
               {"tasks", tasks},
               {"checksum", fmt::format("{:016x}", results.checksum)},
               {"energy", {{"joules", nullptr}, {"measured", false}, {"meters", Json::array()}}},
               {"rebalances", results.rebalances}});
  json.update(usage_json(results.usage, results.seconds));
  return json;
}

std::string format_json(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::vector<std::string> receivers_in_run_json(const std::string& text) {
  try {
    const Json json = Json::parse(text);
    std::vector<std::string> names;
    for (const Json& receiver : json.at("receivers")) names.push_back(receiver.at("name"));
    return names;
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace starquake
