#include "app/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "api/computation.hpp"
#include "app/commands.hpp"
#include "app/computing_flags.hpp"
#include "app/console.hpp"
#include "app/interrupt.hpp"
#include "energy/joint_energy.hpp"
#include "energy/metering.hpp"
#include "formats/case/case_file.hpp"
#include "report/survey_report.hpp"
#include "scenario/fingerprints.hpp"
#include "solver/joint_results.hpp"
#include "solver/solve.hpp"
#include "solver/workload.hpp"
#include "store/common/result_files.hpp"
#include "store/results/run_json.hpp"
#include "studies/survey/survey_run.hpp"
#include "support/text/sizes.hpp"
#include "traces/trace_folder.hpp"

namespace starquake {
namespace {

using Clock = std::chrono::steady_clock;
using State = ShotOutcome::State;

std::uint64_t fingerprint_of(const Survey& survey) {
  std::uint64_t hash = hash_of(hash_text(fingerprint_of(survey.overview())), survey.common.steps,
                               hash_rounded(survey.aperture.value_or(0)));
  for (const Shot& shot : survey.shots) hash = hash_of(hash, hash_text(shot.name));
  return hash;
}

SurveyFolder::Start start_of(const CommandLine& line) {
  if (line.has("resume")) return SurveyFolder::Start::resume;
  return line.has("overwrite") ? SurveyFolder::Start::overwrite : SurveyFolder::Start::fresh;
}

/// A line for each shot as it ends, and one for each failure even if it is to be quiet.
SurveyWatch watch_of(const Survey& survey, const SurveyFolder* folder, bool quiet) {
  std::int64_t ended =
      folder == nullptr ? 0 : std::ranges::count_if(folder->earlier(), &ShotOutcome::is_done);
  return {
      is_interrupted,
      [&survey, quiet, ended](std::size_t shot, const ShotOutcome& outcome) mutable {
        const std::string& name = survey.shots[shot].name;
        ++ended;
        if (!outcome.is_done()) {
          warn({fmt::format("shot '{}' failed on {}: {}", name, outcome.device, outcome.error)});
        } else if (!quiet) {
          note(fmt::format("shot {} of {}: {} on {} in {}\n", ended, survey.shots.size(), name,
                           outcome.device, format_duration(outcome.seconds)));
        }
      }};
}

/// The first rank gets the results.
SurveyResults take_part(const Survey& survey, const PlannedSurvey& planned, const CommandLine& line,
                        SurveyFolder* folder, const Ranks& ranks) {
  const RuntimeSettings workers = planned.lanes.workers.value_or(planned.setup.plan.runtime);
  std::vector<int> gpus(workers.gpus);
  std::iota(gpus.begin(), gpus.end(), 0);
  const std::string work = ranks.broadcast(folder != nullptr ? folder->work().string() : "");
  const Clock::time_point start = Clock::now();
  Metering metering(find_meters(planned.machine, gpus));
  SurveyResults results;
  {
    ShotRunner runner(survey, planned.lanes, planned.machine, work, ranks);
    const SurveyWatch watch = watch_of(survey, folder, line.has("quiet"));
    ranks.guard([&] {
      if (folder == nullptr) return follow_survey(runner, ranks, watch);
      results = lead_survey(survey, planned.devices, runner, *folder, ranks, watch);
    });
    results.example = runner.take_example();
    if (workers.tracing) results.trace_key = gather_key(runner.end_trace(), ranks);
  }
  const std::chrono::duration<double> elapsed = Clock::now() - start;
  results.energy = gather_energy(metering.finish(elapsed.count()), planned.machine, ranks);
  results.ranks = ranks.count();
  results.nodes = 0;
  for (int rank = 0; rank < ranks.count(); ++rank)
    results.nodes += ranks.node_of(rank) == rank ? 1 : 0;
  for (const auto& [cpus, its_gpus] : ranks.gather(std::array{workers.cpus, workers.gpus})) {
    results.cpus += cpus;
    results.gpus += its_gpus;
  }
  return results;
}

void conclude(const Survey& survey, const PlannedSurvey& planned, const CommandLine& line,
              SurveyFolder& folder, const SurveyResults& results) {
  const auto done = results.count(State::done) + results.count(State::done_earlier);
  for (const ShotOutcome& shot : results.shots) {
    if (shot.state != State::waiting || shot.error.empty()) continue;
    throw RunError(
        fmt::format("{} {} of {} shots are done.", shot.error, done, survey.shots.size()));
  }
  if (results.count(State::waiting) > 0) {
    throw Interrupted(
        fmt::format("stopped by a signal with {} of {} shots done; add --resume to do the rest",
                    done, survey.shots.size()));
  }
  std::optional<std::string> page;
  std::string fault;  // of what is not worth the results
  const auto attempt = [&](const char* what, const std::function<void()>& action) {
    try {
      action();
    } catch (const std::exception& error) {
      fault = fmt::format("their {} could not be finished: {}", what, error.what());
    }
  };
  attempt("report", [&] { page = survey_page(survey, planned.setup, results, planned.warnings); });
  Json json = survey_json(survey, planned.setup, results);
  json["files"] = {kManifestFile};
  if (page) json["files"].push_back(kReportFile);
  if (has_survey_file(survey.common)) json["files"].push_back(kSurveyFile);
  const std::string text = format_json(json);
  const std::optional<TraceKey>& key = results.trace_key;
  const bool has_trace = key && results.count(State::done) > 0;
  if (has_trace) attempt("trace", [&] { finish_trace(folder.stage_trace(), *key, std::nullopt); });
  folder.finish(results.shots, page, text, has_trace);

  const std::string path = folder.work();
  const std::optional<double>& joules = results.energy.joules;
  print(line.has("json") ? text
                         : fmt::format("{}\n{}The results are in {}\n", survey_outcome(results),
                                       joules ? fmt::format("{}. {}\n", format_joules(*joules),
                                                            results.energy.note)
                                              : "",
                                       path));
  if (const auto failed = results.count(State::failed); failed > 0) {
    const auto first = std::ranges::find(results.shots, State::failed, &ShotOutcome::state);
    throw RunError(fmt::format(
        "{} of {} shots failed, the first being '{}'. The others are in {}, and --resume tries "
        "only these again.",
        failed, survey.shots.size(), survey.shots[first - results.shots.begin()].name, path));
  }
  if (!fault.empty()) throw RunError(fmt::format("the results are in {}, but {}", path, fault));
}

}  // namespace

PlannedSurvey::PlannedSurvey(const Survey& survey, const Choices& choices, Warnings found,
                             const Ranks& ranks)
    : warnings(std::move(found)),
      request(choices.request),
      machine(machine_with(choices.scratch, request, ranks)) {
  const KnownRates known(machine, request, ranks);
  const Scenario largest = survey.largest();
  ranks.together([&] {
    Warnings ignored;
    setup = set_up(largest, machine, known.rates(), request, ignored);
    lanes = plan_lanes({workload_of(largest), machine, known.rates(), request},
                       divide_up<std::size_t>(survey.shots.size(), ranks.count()),
                       SharedMedium::bytes_for(survey.common), warnings);
  });
  warn(warnings, ranks);
  shortages = find_shortages(setup, largest.domain.place);
  add_faults_of(choices, ranks, shortages);
  if (choices.trace && !lanes.workers) {
    shortages.emplace_back(
        "--trace cannot follow shots that each have the machine to themselves: trace one, with run "
        "--shot NAME.");
  }
  devices = gather_devices(lanes, ranks);
}

std::string describe(const Survey& survey, const PlannedSurvey& planned) {
  std::vector<SurveyDevice> all;
  for (const std::vector<SurveyDevice>& devices : planned.devices)
    all.insert(all.end(), devices.begin(), devices.end());
  std::string text;
  for (const auto& [label, value] : survey_facts(survey, planned.setup, all))
    text += labelled(label, value);
  return text;
}

void survey_command(const Words& words, const Ranks& ranks) {
  const Clock::time_point start = Clock::now();
  CommandLine line(
      "survey CASE.toml -o DIR [FLAGS]",
      "Simulates each [[shot]] of a case on its own, on whichever device is free, and writes\n"
      "survey.sgy, report.html and run.json to DIR. SIGINT and SIGTERM stop it; no finished\nshot "
      "is lost.",
      {"the case file"});
  add_folder_flags(line, "do only the shots that it lacks");
  add_computing_flags(line);
  if (!line.parse(words)) return;
  const Choices choices = read_choices_with_folder(line);
  catch_checkpoint_requests();  // a batch script may send them, and there is nothing more to save

  Warnings warnings;
  Survey survey = read_survey(line.operand(0), Use::survey, warnings, ranks);
  std::filesystem::path resumed;
  if (line.has("resume")) {
    ranks.on_first([&] { settle(*choices.folder); });
    ranks.together([&] { resumed = take_up_survey(*choices.folder, survey); });
  }
  if (!ranks.is_alone())
    require_same_work(hash_of(fingerprint_of(survey), line.has("trace")), ranks);
  catch_interrupts();
  ScopedEnvironment environment;
  // With the user's setting, a calibration would leave a trace of its own in /tmp.
  if (line.has("trace")) environment.set("STARPU_FXT_TRACE", "0");
  PlannedSurvey planned(survey, choices, warnings, ranks);
  ranks.together([&] {
    if (!planned.shortages.empty()) throw InputError(planned.shortages.front());
  });
  std::optional<SurveyFolder> folder;
  ranks.on_first([&] {
    Warnings doubts;
    folder.emplace(*choices.folder, survey, start_of(line), resumed, doubts);
    warn(doubts);
    if (!line.has("quiet")) note(describe(survey, planned));
  });

  if (std::optional<RuntimeSettings>& workers = planned.lanes.workers;
      workers && line.has("trace")) {
    workers->tracing =
        tracing_for(planned.setup, ranks.broadcast(folder ? folder->stage_trace().string() : ""),
                    survey.shots.size());
  }

  SurveyResults results = take_part(survey, planned, line, folder ? &*folder : nullptr, ranks);
  if (!folder) return;
  results.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  if (choices.watts) results.energy.assume(*choices.watts * results.nodes, results.seconds);
  conclude(survey, planned, line, *folder, results);
}

}  // namespace starquake
