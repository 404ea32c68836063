#include "store/results/run_summary.hpp"

#include "store/results/common_json.hpp"

namespace starquake {

RunSummary read_run_summary(const std::filesystem::path& file) {
  return interpret_json(file, kJsonFormat, "a run.json", [](const Json& json) {
    if (json.contains("shots")) throw InputError("it sums up a survey, and not one run");
    const Json& energy = json.at("energy");
    const Json& machine = json.at("machine");
    RunSummary run{.physics = json.at("physics"),
                   .grid = json.at("grid"),
                   .steps = json.at("steps").get<int>() - json.at("resumed_from_step").get<int>(),
                   .checksum = json.at("checksum"),
                   .cpu = machine.at("cpu"),
                   .cpus = json.at("cpus"),
                   .gpus = json.at("gpus"),
                   .scheduler = json.at("scheduler"),
                   .block_size = json.at("block_size"),
                   .halo = json.at("halo"),
                   .wavefront = json.at("wavefront"),
                   .out_of_core = json.at("out_of_core"),
                   .traced = json.at("traced"),
                   .seconds = json.at("seconds"),
                   .joules = optional_at<double>(energy, "joules"),
                   .operations_per_update = energy.at("operations_per_update")};
    run.points = json.contains("updates")
                     ? json.at("updates").get<double>() / json.at("steps").get<double>()
                     : 1.0 * run.grid[0] * run.grid[1] * run.grid[2];
    if (!(run.seconds > 0 && run.updates() > 0 && run.joules.value_or(1) > 0)) {
      throw InputError("its grid, steps, seconds and joules must be positive");
    }
    if (run.gpus > 0 && !machine.at("gpus").empty()) run.gpu = machine["gpus"].at(0).at("name");
    if (run.joules) run.covers = {RunSummary::kAssumed};
    if (run.joules && energy.at("measured")) energy.at("covers").get_to(run.covers);
    const Json& workers = json.at("workers");
    for (const Json& worker : workers) {
      run.idle = run.idle.value_or(0) + worker.at("idle").get<double>() / workers.size();
    }
    return run;
  });
}

}  // namespace starquake
