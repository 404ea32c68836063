#include "store/results/run_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>

#include "formats/seismograms/channels.hpp"
#include "scenario/expected_error.hpp"
#include "scenario/fingerprints.hpp"
#include "store/common/result_files.hpp"
#include "support/system/files.hpp"
#include "support/text/anonymous.hpp"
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
    owner[setup.plan.owners.shares.axis == 0 ? "x" : "y"] = {region.begin, region.end};
    owners.push_back(owner);
  }
  return owners;
}

Json shares_json(const RunSetup& setup) {
  Json shares = Json::array();
  for (const RankShare& share : setup.ranks) {
    shares.push_back({{"rank", shares.size()},
                      {"x", {share.begin[0], share.end[0]}},
                      {"y", {share.begin[1], share.end[1]}},
                      {"block_size", share.block_size},
                      {"blocks", share.blocks},
                      {"cpus", share.cpus},
                      {"gpus", share.gpus},
                      {"out_of_core", share.out_of_core},
                      {"memory_bytes", bytes_json(share.memory_bytes)},
                      {"predicted_seconds", share.predicted_seconds},
                      {"machine", machine_json(share.machine, share.node)}});
  }
  return shares;
}

Json receivers_json(const Scenario& scenario) {
  Json receivers = Json::array();
  for (const auto& [name, position] : scenario.receivers)
    receivers.push_back({{"name", name}, {"position", position}});
  const auto add = [&](const char* key, const std::vector<StationCode>& codes) {
    for (std::size_t n = 0; n < codes.size(); ++n) receivers[n][key] = codes[n].text();
  };
  const std::set<Format>& formats = scenario.output.formats;
  if (formats.contains(Format::mseed)) add("seed_code", seed_codes(scenario.receivers));
  if (formats.contains(Format::sac)) add("sac_code", sac_codes(scenario.receivers));
  return receivers;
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

}  // namespace

Json meter_json(const MeterInfo& meter) {
  return {{"name", meter.name},
          {"covers", meter.covers},
          {"method", meter.sampled ? "sampled" : "counter"}};
}

Json versioned_json() { return {{"format", kJsonFormat}, {"version", kVersion}}; }

Json tuning_file_json(const std::filesystem::path& file) {
  return file.empty() ? Json() : Json((file.parent_path().filename() / file.filename()).string());
}

Json machine_json(const Machine& machine, int node) {
  Json gpus = Json::array();
  for (const GpuInfo& gpu : machine.gpus) {
    gpus.push_back({{"name", gpu.name},
                    {"memory_bytes", bytes_json(gpu.memory_bytes)},
                    {"free_bytes", cap_json(gpu.free_bytes)},
                    {"multiprocessors", gpu.multiprocessors},
                    {"shares_host_memory", gpu.shares_host_memory},
                    {"bus_id", gpu.bus_id},
                    {"shared_by_ranks", gpu.sharers}});
  }
  return {{"host", node_name(node)},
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
  Json formats = Json::array();
  for (const Format format : scenario.output.formats)
    formats.push_back(kFormatNames[static_cast<int>(format)]);
  Json json = versioned_json();
  json.update(
      {{"physics", scenario.equation_name()},
       {"grid", setup.grid},
       {"spacing", scenario.domain.spacing},
       {"block_size", plan.cut.block_size},
       {"blocks", setup.blocks},
       {"steps", setup.steps},
       {"time_step", setup.time_step},
       {"start_time", scenario.first_sample_time()},
       {"origin_time", scenario.epoch ? Json(format_instant(*scenario.epoch)) : Json()},
       {"lowpass", or_null(scenario.lowpass)},
       {"quantity", names_of(scenario.output.quantity).name},
       {"formats", formats},
       {"output_interval", scenario.output_interval},
       {"fingerprint", fingerprint_of(scenario)},
       {"sources", scenario.source_points()},
       {"max_frequency", scenario.max_frequency()},
       {"expected_error", or_null(expected_error(scenario))},
       {"absorbing_cells", scenario.boundaries.absorbing_cells},
       {"moment", moment},
       {"magnitude", moment > 0 ? Json(magnitude_of_moment(moment)) : Json()},
       {"memory_bytes", bytes_json(plan.predicted.memory_bytes)},
       {"scheduler", plan.runtime.scheduler},
       {"cpus", setup.cpus()},
       {"gpus", setup.gpus()},
       {"ranks", std::max<std::size_t>(1, setup.ranks.size())},
       {"nodes", setup.nodes()},
       {"shares", shares_json(setup)},
       {"halo", plan.order.halo_tasks ? "tasks" : "inline"},
       {"wavefront", plan.order.wavefront},
       {"cpu_tile", plan.order.tile_width},
       {"out_of_core", plan.order.is_out_of_core()},
       {"window", plan.order.window ? Json(*plan.order.window) : Json()},
       {"streams_per_gpu", plan.runtime.streams_per_gpu},
       {"owners", plan.runtime.is_resident() && setup.ranks.empty() ? owners_json(setup) : Json()},
       {"gpu_memory", cap_json(plan.runtime.gpu_memory)},
       {"host_memory", cap_json(plan.host_memory)},
       {"scratch_bytes", bytes_json(plan.runtime.scratch_bytes)},
       {"predicted_seconds", plan.predicted.seconds},
       {"tuned", !plan.tuning.empty()},
       {"tuning_file", tuning_file_json(plan.tuning)},
       {"calibrated", plan.calibrate},
       {"machine", machine_json(setup.machine)},
       {"receivers", receivers_json(scenario)}});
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
               {"checkpoint_seconds", results.checkpoint_seconds},
               {"resumed_from_step", setup.first_step},
               {"older_scheme", scenario.has_older_scheme},
               {"tasks", tasks},
               {"checksum", fmt::format("{:016x}", results.checksum)},
               {"energy", energy_json(results.energy, results.seconds, setup.updates(),
                                      setup.operations_per_update)},
               {"traced", setup.plan.runtime.tracing.has_value()},
               {"rebalances", results.rebalances}});
  json.update(usage_json(results.usage, results.seconds));
  return json;
}

Json survey_plan_json(const Survey& survey, const RunSetup& setup) {
  Json json = plan_json(survey.overview(), setup);
  for (std::size_t n = 0; n < survey.relative.size(); ++n) {
    json["receivers"][n].update({{"position", survey.common.receivers[n].position},
                                 {"relative", bool{survey.relative[n]}}});
  }
  // These describe one simulation.
  for (const char* key : {"fingerprint", "moment", "magnitude", "origin_time", "owners", "shares"})
    json[key] = nullptr;
  json["expected_error"] = or_null(expected_error(survey));
  json["aperture"] = or_null(survey.aperture);
  Json& shots = json["shots"] = Json::array();
  for (const Shot& shot : survey.shots) {
    shots.push_back(
        {{"name", shot.name},
         {"position", std::ranges::min_element(shot.sources, {}, &Source::begin)->position},
         {"origin_time", shot.epoch ? Json(format_instant(*shot.epoch)) : Json()}});
  }
  return json;
}

Json survey_json(const Survey& survey, const RunSetup& setup, const SurveyResults& results) {
  using enum ShotOutcome::State;
  Json json = survey_plan_json(survey, setup);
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
               {"traced", results.trace_key.has_value()},
               {"shots_done", results.count(done)},
               {"shots_resumed", results.count(done_earlier)},
               {"shots_failed", results.count(failed)},
               {"seconds", results.seconds},
               {"updates_per_second", results.updates / results.seconds},
               {"checksum", fmt::format("{:016x}", results.checksum())},
               {"energy", energy_json(results.energy, results.seconds, results.updates,
                                      setup.operations_per_update)}});
  return json;
}

RunSummary read_run_summary(const std::filesystem::path& file) {
  return interpret_json(file, kJsonFormat, "a run.json", [](const Json& json) {
    if (json.contains("shots")) throw InputError("it sums up a survey, and not one run");
    const Json& energy = json.at("energy");
    const Json& machine = json.at("machine");
    RunSummary run{
        .physics = json.at("physics"),
        .grid = json.at("grid"),
        .steps = json.at("steps").get<int>() - json.value("resumed_from_step", 0),
        .checksum = json.at("checksum"),
        .cpu = machine.value("cpu", ""),
        .cpus = json.at("cpus"),
        .gpus = json.at("gpus"),
        .scheduler = json.at("scheduler"),
        .block_size = json.at("block_size"),
        .halo = json.at("halo"),
        .wavefront = json.at("wavefront"),
        .out_of_core = json.value("out_of_core", !json.value("window", Json()).is_null()),
        .traced = json.value("traced", false),
        .seconds = json.at("seconds"),
        .joules = optional_at<double>(energy, "joules"),
        .operations_per_update = energy.value("operations_per_update", 0)};
    if (!(run.seconds > 0 && run.updates() > 0 && run.joules.value_or(1) > 0)) {
      throw InputError("its grid, steps, seconds and joules must be positive");
    }
    if (const Json gpus = machine.value("gpus", Json()); run.gpus > 0 && !gpus.empty()) {
      run.gpu = gpus.at(0).at("name");
    }
    if (run.joules) {
      run.covers = energy.at("measured") ? energy.value("covers", run.covers)
                                         : std::vector<std::string>{RunSummary::kAssumed};
    }
    const Json workers = json.value("workers", Json::array());
    for (const Json& worker : workers) {
      run.idle = run.idle.value_or(0) + worker.at("idle").get<double>() / workers.size();
    }
    return run;
  });
}

EarlierRun earlier_run(const std::filesystem::path& folder) {
  if (!is_regular_file(folder / kRunJson)) return {};
  try {
    const Json json = Json::parse(read_file(folder / kRunJson));
    const auto lists = [&](const char* key, const Json& fallback, const char* name) {
      const Json names = json.value(key, fallback);
      return std::find(names.begin(), names.end(), name) != names.end();
    };
    EarlierRun run{.fingerprint = optional_at<std::string>(json, "fingerprint"),
                   .time_step = optional_at<double>(json, "time_step").value_or(0)};
    for (const char* name : kResultFiles) {
      if (lists("files", Json::array(), name)) run.files.emplace_back(name);
    }
    std::vector<const char*> endings;
    if (lists("formats", Json::array({"csv"}), "csv")) endings.push_back(kCsvEnding);
    if (lists("formats", Json::array(), "sac")) {
      if (json.value("quantity", "") == "pressure") {
        endings.push_back(kPressureSacEnding);
      } else {
        endings.insert(endings.end(), kSacEndings.begin(), kSacEndings.end());
      }
    }
    for (const Json& receiver : json.at("receivers")) {
      const std::string name = receiver.at("name");
      if (name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) continue;
      for (const char* ending : endings)
        run.files.push_back(std::filesystem::path(kSeismogramFolder) / (name + ending));
    }
    return run;
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace starquake
