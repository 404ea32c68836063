#include "app/computing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/console.hpp"
#include "app/interrupt.hpp"
#include "app/progress.hpp"
#include "formats/run_json.hpp"
#include "runtime/machine.hpp"
#include "solver/solve.hpp"
#include "support/environment.hpp"

namespace starquake {
namespace {

struct Setting {
  std::string origin;
  std::string text;
};

/// A flag beats the matching variables.
std::optional<Setting> setting(const CommandLine& line, const char* flag,
                               std::initializer_list<const char*> variables = {}) {
  if (const auto text = line.value(flag)) return Setting{std::string("--") + flag, *text};
  for (const char* variable : variables) {
    if (const auto text = environment_variable(variable)) return Setting{variable, *text};
  }
  return std::nullopt;
}

Request read_request(const CommandLine& line) {
  Request request{.saved_models = !line.has("no-tuning"), .calibrate = line.has("calibrate")};
  if (const auto given = setting(line, "block-size")) {
    const std::vector<int> size = dimensions(given->origin, given->text, 1, 2, "N or NXxNY");
    request.block_size = {size.front(), size.back()};
  }
  if (const auto given = setting(line, "scheduler", {"STARPU_SCHED"})) {
    request.scheduler = one_of(given->origin, given->text, scheduler_names());
  }
  if (const auto given = setting(line, "cpus", {"STARPU_NCPU", "STARPU_NCPUS"})) {
    request.cpus = whole_number(given->origin, given->text, 0, build_features().max_cpus);
  }
  if (const auto given = setting(line, "gpus", {"STARPU_NCUDA"})) {
    request.gpus = whole_number(given->origin, given->text, 0, 1024);
  }
  const std::string halo =
      one_of("--halo", line.value("halo").value_or("auto"), {"auto", "tasks", "inline"});
  if (halo != "auto") request.halo_tasks = halo == "tasks";
  const std::string wavefront = line.value("wavefront").value_or("auto");
  if (wavefront != "auto") request.wavefront = whole_number("--wavefront", wavefront, 0, 1);
  return request;
}

Results solve_with_progress(const Scenario& scenario, const RunSetup& setup, bool quiet,
                            int warm_up_steps) {
  ProgressMeter meter(setup);
  const Observer observer = [&](const Progress& progress) {
    if (progress.steps_done < setup.steps) stop_if_interrupted(progress.steps_done, setup.steps);
    if (!quiet) meter.show(progress);
  };
  return solve(scenario, setup, observer, warm_up_steps);
}

}  // namespace

void add_computing_flags(CommandLine& line) {
  line.add_switch("quiet", "show no plan and no progress; warnings and errors remain");
  line.add_value("block-size", "N|NXxNY", "grid points per block in x and y");
  line.add_value("scheduler", "NAME",
                 fmt::format("a StarPU policy: {}. The default is dmdar with a GPU and lws without",
                             fmt::join(scheduler_names(), " ")));
  line.add_value("cpus", "N", "CPU workers, not counting cores that drive a GPU");
  line.add_value("gpus", "N", "GPUs");
  line.add_value("halo", "auto|tasks|inline",
                 "pack faces in tasks of their own, or in the updates");
  line.add_value(
      "wavefront", "auto|0|1",
      "1 advances a block by a whole step in one pass over memory; 0 goes phase by phase");
  line.add_switch("no-tuning", "neither read nor save the performance models");
  line.add_switch("calibrate", "warm the performance models before timing");
}

RunSetup plan_here(const Scenario& scenario, const CommandLine& line, Warnings warnings) {
  const Request request = read_request(line);
  RunSetup setup = set_up(scenario, detect_machine(), request, warnings);
  warn(warnings);
  return setup;
}

void compute(const Scenario& scenario, const CommandLine& line, const Warnings& warnings,
             const std::optional<std::string>& folder, int warm_up_steps) {
  catch_interrupts();
  const RunSetup setup = plan_here(scenario, line, warnings);
  if (const Warnings shortages = find_shortages(setup, scenario.domain.place); !shortages.empty()) {
    throw InputError(shortages.front());
  }
  std::optional<ResultsFolder> output;
  if (folder) output.emplace(*folder, line.has("overwrite"));

  if (!line.has("quiet")) note(describe(scenario, setup));
  const Results results = solve_with_progress(scenario, setup, line.has("quiet"), warm_up_steps);

  const std::string json = format_json(run_json(scenario, setup, results));
  if (output) output->write(json, results.seismograms);
  if (line.has("json")) return print(json);
  print(describe(setup, results) + (folder ? fmt::format("The results are in {}\n", *folder) : ""));
}

}  // namespace starquake
