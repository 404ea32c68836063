#include "app/computing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <climits>

#include "app/console.hpp"
#include "app/interrupt.hpp"
#include "app/progress.hpp"
#include "formats/run_json.hpp"
#include "runtime/machine.hpp"
#include "solver/solve.hpp"
#include "studies/known_rates.hpp"
#include "support/environment.hpp"
#include "support/sizes.hpp"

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

/// StarPU's variables count in mebibytes.
std::optional<double> cap(const CommandLine& line, const char* flag, const char* variable) {
  const std::optional<Setting> given = setting(line, flag, {variable});
  if (!given) return std::nullopt;
  if (!line.has(flag)) return kMebibyte * whole_number(given->origin, given->text, 1, INT_MAX);
  const std::optional<double> bytes = parse_bytes(given->text);
  if (!(bytes > 0)) {
    throw InputError(
        fmt::format("{} '{}' is not a size, such as 512M or 12G", given->origin, given->text));
  }
  return bytes;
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
  if (wavefront != "auto")
    request.wavefront = whole_number("--wavefront", wavefront, 0, kMaxWavefront);
  request.gpu_memory = cap(line, "gpu-memory", "STARPU_LIMIT_CUDA_MEM");
  request.host_memory = cap(line, "host-memory", "STARPU_LIMIT_CPU_MEM");
  return request;
}

Machine read_machine(const CommandLine& line) {
  Machine machine = detect_machine();
  if (const auto folder = line.value("scratch")) machine.scratch = inspect_scratch(*folder);
  return machine;
}

/// A plan for this machine, and the rates behind it.
struct Planned {
  Planned(const Scenario& scenario, const CommandLine& line, Warnings warnings)
      : request(read_request(line)),
        machine(read_machine(line)),
        known(machine, request),
        setup(set_up(scenario, machine, known.rates(), request, warnings)),
        shortages(find_shortages(setup, scenario.domain.place)) {
    warn(warnings);
    std::error_code ignored;
    if (line.has("scratch") && !std::filesystem::is_directory(machine.scratch.path, ignored)) {
      shortages = {fmt::format("--scratch {} is not a folder.", machine.scratch.path)};
    }
  }

  Request request;
  Machine machine;
  KnownRates known;
  RunSetup setup;
  Warnings shortages;
};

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
                 fmt::format("one of: {}. The first is the default, and the others are StarPU's",
                             fmt::join(scheduler_names(), " ")));
  line.add_value("cpus", "N", "CPU workers, not counting cores that drive a GPU");
  line.add_value("gpus", "N", "GPUs");
  line.add_value("halo", "auto|tasks|inline",
                 "pack faces in tasks of their own, or in the updates");
  line.add_value(
      "wavefront", "auto|N",
      "time steps that a block advances while it is in fast memory; 0 goes phase by phase");
  line.add_value("gpu-memory", "SIZE", "the most to use of each GPU, such as 512M or 12G");
  line.add_value("host-memory", "SIZE", "the most to use of the host's memory");
  line.add_value("scratch", "DIR",
                 "where blocks go that the host cannot hold (default $TMPDIR or /var/tmp)");
  line.add_switch("no-tuning", "neither read nor save rates and performance models");
  line.add_switch("calibrate", "measure the rates again, and warm StarPU's models before timing");
}

RunSetup plan_here(const Scenario& scenario, const CommandLine& line, const Warnings& warnings) {
  const Planned planned(scenario, line, warnings);
  warn(planned.shortages);
  return planned.setup;
}

void compute(const Scenario& scenario, const CommandLine& line, const Warnings& warnings,
             const std::optional<std::string>& folder, int warm_up_steps) {
  catch_interrupts();
  Planned planned(scenario, line, warnings);
  if (!planned.shortages.empty()) throw InputError(planned.shortages.front());
  const RunSetup& setup = planned.setup;
  std::optional<ResultsFolder> output;
  if (folder) output.emplace(*folder, line.has("overwrite"));

  if (!line.has("quiet")) note(describe(scenario, setup));
  const Results results = solve_with_progress(scenario, setup, line.has("quiet"), warm_up_steps);
  planned.known.refresh(setup, results);

  const std::string json = format_json(run_json(scenario, setup, results));
  if (output) output->write(json, results.seismograms);
  if (line.has("json")) return print(json);
  print(describe(setup, results) + (folder ? fmt::format("The results are in {}\n", *folder) : ""));
}

}  // namespace starquake
