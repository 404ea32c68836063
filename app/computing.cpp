#include "app/computing.hpp"

#include <fmt/format.h>

#include "app/console.hpp"
#include "app/interrupt.hpp"
#include "app/progress.hpp"
#include "formats/run_json.hpp"
#include "runtime/machine.hpp"
#include "solver/solve.hpp"
#include "studies/known_rates.hpp"
#include "support/environment.hpp"
#include "traces/trace_folder.hpp"

namespace starquake {
namespace {

Machine read_machine(const CommandLine& line) {
  Machine machine = detect_machine();
  if (const auto folder = line.value("scratch")) machine.scratch = inspect_scratch(*folder);
  return machine;
}

/// A plan for this machine, and the rates behind it.
struct Planned {
  Planned(const Scenario& scenario, const CommandLine& line, Warnings warnings)
      : request(read_request(line)),
        watts(assumed_watts(line)),
        machine(read_machine(line)),
        known(machine, request),
        setup(set_up(scenario, machine, known.rates(), request, warnings)),
        shortages(find_shortages(setup, scenario.domain.place)) {
    warn(warnings);
    std::error_code ignored;
    if (line.has("scratch") && !std::filesystem::is_directory(machine.scratch.path, ignored)) {
      shortages = {fmt::format("--scratch {} is not a folder.", machine.scratch.path)};
    }
    if (line.has("trace") && !build_features().fxt) {
      shortages.emplace_back(
          "--trace needs a StarPU with FxT, such as the one scripts/build makes.");
    }
  }

  Request request;
  std::optional<double> watts;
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

/// Why it could not be finished, which must not cost the run its results.
std::optional<std::string> try_to_finish_trace(const std::filesystem::path& folder,
                                               const Results& results, bool quiet) {
  if (!quiet) note("Converting the trace\n");
  try {
    finish_trace(folder, results);
    return std::nullopt;
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace

RunSetup plan_here(const Scenario& scenario, const CommandLine& line, const Warnings& warnings) {
  const Planned planned(scenario, line, warnings);
  warn(planned.shortages);
  return planned.setup;
}

void compute(const Scenario& scenario, const CommandLine& line, const Warnings& warnings,
             const std::optional<std::string>& folder, int warm_up_steps) {
  const bool quiet = line.has("quiet");
  const bool traced = line.has("trace");
  if (traced && !folder) throw InputError("--trace needs a folder for the trace: add -o DIR.");
  catch_interrupts();
  ScopedEnvironment environment;
  // With the user's setting, a calibration would leave a trace of its own in /tmp.
  if (traced) environment.set("STARPU_FXT_TRACE", "0");
  Planned planned(scenario, line, warnings);
  if (!planned.shortages.empty()) throw InputError(planned.shortages.front());
  RunSetup& setup = planned.setup;
  std::optional<ResultsFolder> output;
  if (folder) output.emplace(*folder, line.has("overwrite"), traced);
  if (traced) setup.plan.tracing = tracing_for(setup, output->staged_trace());

  if (!quiet) note(describe(scenario, setup));
  Results results = solve_with_progress(scenario, setup, quiet, warm_up_steps);
  if (!traced) planned.known.refresh(setup, results);
  if (planned.watts && results.energy.joules)
    warn({"--assume-watts is not used: there are meters."});
  if (planned.watts) results.energy.assume(*planned.watts, results.seconds);
  if (!results.energy.joules && !quiet) note(labelled("energy", "none. " + results.energy.note));
  const std::optional<std::string> trace_failure =
      traced ? try_to_finish_trace(output->staged_trace(), results, quiet) : std::nullopt;

  const std::string json = format_json(run_json(scenario, setup, results));
  if (output) output->write(json, results.seismograms);
  if (trace_failure) {
    throw RunError(fmt::format("the results are in {}, but their trace could not be finished: {}",
                               *folder, *trace_failure));
  }
  if (line.has("json")) return print(json);
  print(describe(setup, results) + (folder ? fmt::format("The results are in {}\n", *folder) : ""));
}

}  // namespace starquake
