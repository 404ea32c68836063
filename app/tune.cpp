#include <fmt/format.h>

#include <chrono>
#include <climits>

#include "api/resources.hpp"
#include "app/bench.hpp"
#include "app/computing_flags.hpp"
#include "app/console.hpp"
#include "app/interrupt.hpp"
#include "formats/case/case_file.hpp"
#include "report/tuning_report.hpp"
#include "solver/solve.hpp"
#include "solver/workload.hpp"
#include "studies/tuning/saved_tuning.hpp"
#include "support/text/sizes.hpp"
#include "support/text/suggest.hpp"

namespace starquake {
namespace {

Scenario read_scenario(const CommandLine& line, const Ranks& ranks) {
  constexpr int kUsualSteps = 1000;
  if (names_bench_grid(line, "tune")) return bench_scenario(line, kUsualSteps);
  Warnings warnings;
  Scenario scenario = read_run(line.operand(0), line.value("shot"), warnings, ranks);
  warn(warnings);
  return scenario;
}

/// What the default is planned with: the caps, and a number of workers that is no list.
Options read_limits(const CommandLine& line) {
  Words flags;
  const auto pass_on = [&](const char* flag) {
    if (line.has(flag)) flags.push_back(fmt::format("--{}={}", flag, line.required(flag)));
  };
  const auto is_list = [&](const char* flag) {
    return line.has(flag) &&
           (line.value(flag) == kAuto || line.required(flag).find(',') != std::string::npos);
  };
  pass_on("gpu-memory");
  pass_on("host-memory");
  if (!is_list("cpus")) pass_on("cpus");
  if (!is_list("gpus")) pass_on("gpus");
  Options request = options_from(flags);
  // The variables give way to the lists.
  if (is_list("cpus")) request.cpus.reset();
  if (is_list("gpus")) request.gpus.reset();
  request.scheduler.reset();
  request.tuning = !line.has("no-tuning");
  request.scratch = line.value("scratch");
  request.calibrate = line.has("calibrate");
  return request;
}

/// One flag's part of a request.
Settings setting_of(const Options& request, std::string_view flag) {
  Settings settings;
  for_each_setting(
      [&](std::string_view name, auto& own, const auto& given) {
        if (name == flag) own = given;
      },
      settings, request);
  return settings;
}

TuningSpace::Lists read_lists(const CommandLine& line, const Options& limits) {
  TuningSpace::Lists lists;
  if (const auto scheduler = options_from({}).scheduler; scheduler && !line.has("scheduler"))
    lists["scheduler"] = {{.scheduler = scheduler}};
  for_each_setting(
      [&](const char* flag, const auto& limit) {
        if (!line.has(flag) || limit) return;
        for (const std::string& value : list_of(line, flag)) {
          lists[flag].push_back(
              value == kAuto
                  ? Settings{}
                  : setting_of(options_from({fmt::format("--{}={}", flag, value)}), flag));
        }
      },
      limits);
  return lists;
}

Search read_search(const CommandLine& line) {
  const std::string objective = one_of("--objective", line.value("objective").value_or("time"),
                                       {kObjectiveNames.begin(), kObjectiveNames.end()});
  Search search{
      .objective = static_cast<Objective>(std::ranges::find(kObjectiveNames, objective) -
                                          kObjectiveNames.begin()),
      .budget = positive_number("--budget", line.value("budget").value_or("60")),
      .seed = static_cast<std::uint64_t>(
          whole_number("--seed", line.value("seed").value_or("1"), 0, INT_MAX)),
      .clock = [start = std::chrono::steady_clock::now()] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      }};
  if (const auto sample = line.value("sample"))
    search.sample = *sample == "all" ? INT_MAX : whole_number("--sample", *sample, 1, INT_MAX);
  return search;
}

void refuse_shortages(const Scenario& scenario, const Problem& problem, const CommandLine& line) {
  if (line.has("trace"))
    throw InputError("--trace does not go with tune. Trace a run with the settings that it finds.");
  if (const std::optional<std::string> fault = scratch_fault(line.value("scratch")))
    throw InputError(*fault);
  Warnings warnings;
  const RunSetup usual =
      set_up(scenario, problem.machine, problem.rates, problem.request, warnings);
  warn(warnings);
  for (const std::string& shortage : find_shortages(usual, scenario.domain.place))
    throw InputError(shortage);
}

void stop_if_asked(const Progress& /*progress*/) {
  if (is_interrupted()) throw Interrupted("stopped by a signal; no tuning was saved");
}

std::optional<Measurement> measure(ShortRuns& runs, const Settings& settings, double seconds) {
  stop_if_asked({});
  try {
    return runs.measure(settings, seconds);
  } catch (const RunError& error) {
    if (is_default(settings)) throw;
    warn({fmt::format("{} is left out: {}", flags_of(settings), error.what())});
    return std::nullopt;
  }
}

}  // namespace

void tune_command(const Words& words, const Ranks& ranks) {
  CommandLine line(
      "tune (CASE.toml | --grid NXxNYxNZ) [FLAGS]",
      "Times a sample of the settings in short runs, learns from them which is best, and saves\n"
      "that for later runs of problems like this one. The flags from --block-size to --cpu-tile\n"
      "take comma lists of the values to choose from, where auto is the planner's.",
      {"..."});
  add_bench_flags(line);
  line.add_value("shot", "NAME", "tune for a run of this [[shot]]");
  line.add_value("budget", "SECONDS", "the time to take (default 60)");
  line.add_value("objective", "time|energy|edp", "what to minimise (default time)");
  line.add_value("sample", "N|all", "the most settings to time (default a tenth)");
  line.add_value("seed", "N", "draws another sample (default 1)");
  add_computing_flags(line);
  if (!line.parse(words)) return;

  Search search = read_search(line);
  const Options request = read_limits(line);
  const TuningSpace::Lists lists = read_lists(line, request);
  const Scenario scenario = read_scenario(line, ranks);
  catch_interrupts();
  Resources resources(ranks);
  const Machine machine = resources.prepare(request);
  const Workload workload = workload_of(scenario);
  const Problem problem{workload, machine, resources.known().rates(), request};
  refuse_shortages(scenario, problem, line);
  const TuningSpace space = make_space(problem, lists);

  ShortRuns runs(scenario, problem, search.objective, assumed_watts(line), stop_if_asked);
  search.measure = [&](const Settings& settings, double seconds) {
    std::optional<Measurement> run = measure(runs, settings, seconds);
    if (run && !line.has("quiet")) {
      note(fmt::format("{:5.1f} s  {:>13} updates/s  {}\n", search.clock(),
                       format_count(workload.points() / run->seconds),
                       is_default(settings) ? "the default" : flags_of(settings)));
    }
    return run;
  };
  const Tuned tuned = tune(space, search);
  runs.stop();
  if (!tuned.models &&
      tuned.trials.size() < std::min(space.candidates.size(), search.sample.value_or(INT_MAX))) {
    warn({fmt::format("the budget allowed only {}. Raise --budget to try more.",
                      counted(std::ssize(tuned.trials), "setting"))});
  }

  TuningReport report{space, search,  runs,
                      tuned, problem, problem_class(scenario, machine, request)};
  const auto show = [&] { print(line.has("json") ? format_json(report.json()) : report.text()); };
  try {
    report.file = save_tuning(scenario, problem, search.objective,
                              space.candidates[tuned.trials[tuned.winner].candidate].settings);
  } catch (const RunError&) {
    show();  // the findings are worth having all the same
    throw;
  }
  show();
}

}  // namespace starquake
