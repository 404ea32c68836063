#include "app/computing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>
#include "app/console.hpp"
#include "app/interrupt.hpp"
#include "app/progress.hpp"
#include "formats/run_json.hpp"
#include "formats/trace_files.hpp"
#include "runtime/machine.hpp"
#include "runtime/node_share.hpp"
#include "solver/solve.hpp"
#include "studies/saved_tuning.hpp"
#include "support/hash.hpp"
#include "traces/trace_folder.hpp"

namespace starquake {
Machine read_machine(const CommandLine& line, const Ranks& ranks) {
  Machine machine = detect_machine(ranks);
  if (const auto folder = line.value("scratch")) {
    machine.scratch = inspect_scratch(*folder);
    machine.scratch.free_bytes /= machine.sharers;
  }
  return machine;
}

void require_same_work(std::uint64_t fingerprint, const Ranks& ranks) {
  const std::vector<std::uint64_t> all = ranks.all_gather(fingerprint);
  const auto other = std::ranges::find_if(all, [&](std::uint64_t its) { return its != all[0]; });
  if (other == all.end()) return;
  throw InputError(
      fmt::format("ranks 0 and {} have different work. All need the same command, case and files.",
                  other - all.begin()));
}

void add_faults_of_flags(const CommandLine& line, const Ranks& ranks, Warnings& shortages) {
  if (const std::optional<std::string> fault = scratch_fault(line)) shortages = {*fault};
  if (!line.has("trace")) return;
  if (!build_features().fxt)
    shortages.emplace_back("--trace needs a StarPU with FxT, such as the one scripts/build makes.");
  if (ranks.count() > kMostTracedRanks) {
    shortages.push_back(
        fmt::format("--trace can merge the traces of {} ranks at most.", kMostTracedRanks));
  }
}

Planned::Planned(const Scenario& scenario, const CommandLine& line, Warnings found,
                 const Ranks& ranks)
    : warnings(std::move(found)),
      request(read_request(line)),
      watts(assumed_watts(line)),
      machine(read_machine(line, ranks)),
      known(machine, request, ranks),
      setup(set_up(scenario, machine, known.rates(),
                   ranks.is_alone()
                       ? with_saved_tuning(scenario, machine, known.rates(), request, warnings)
                       : request,
                   warnings, ranks)),
      shortages(find_shortages(setup, scenario.domain.place)) {
  warn(warnings, ranks);
  add_faults_of_flags(line, ranks, shortages);
}

RunSetup plan_here(const Scenario& scenario, const CommandLine& line, const Warnings& warnings,
                   const Ranks& ranks) {
  const Planned planned(scenario, line, warnings, ranks);
  warn(planned.shortages, ranks);
  return planned.setup;
}

Computation::Computation(const Scenario& scenario, const CommandLine& line,
                         const Warnings& warnings, const std::optional<std::string>& folder,
                         const Ranks& ranks)
    : scenario_(scenario), line_(line), ranks_(ranks), folder_(folder) {
  const bool traced = line.has("trace");
  if (traced && !folder) throw InputError("--trace needs a folder for the trace: add -o DIR.");
  catch_interrupts();
  // With the user's setting, a calibration would leave a trace of its own in /tmp.
  if (traced) environment_.set("STARPU_FXT_TRACE", "0");
  if (!ranks.is_alone()) {
    require_same_work(hash_of(hash_text(fingerprint_of(scenario)), scenario.steps, traced,
                              line.has("resume"), scenario.checkpoints.every_steps.value_or(0)),
                      ranks);
  }
  planned_.emplace(scenario, line, warnings, ranks);
  ranks.together([&] {
    if (!planned_->shortages.empty()) throw InputError(planned_->shortages.front());
  });
  ranks.on_first([&] {
    if (folder) output_.emplace(*folder, line.has("overwrite") || line.has("resume"), traced);
  });
  if (traced) {
    planned_->setup.plan.tracing =
        tracing_for(setup(), ranks.broadcast(output_ ? output_->staged_trace().string() : ""));
  }
}

Results Computation::solve(int warm_up_steps, const Keeping* keeping) {
  const bool quiet = is_quiet();
  RunSetup& setup = planned_->setup;
  if (keeping != nullptr && keeping->folder.resumed() != nullptr) {
    setup.first_step = keeping->folder.resumed()->header().step;
    setup.plan.predicted_seconds *= 1 - 1.0 * setup.first_step / setup.steps;
  }
  if (!quiet) note(describe(scenario_, setup));
  Results results = [&] {
    ProgressMeter meter(setup, scenario_.physics == Physics::heat ? ""
                               : scenario_.is_acoustic()          ? " Pa"
                                                                  : " m/s");
    const Observer observer = [&](const Progress& progress) {
      const bool is_worth_going_on =
          keeping != nullptr ? progress.steps_done > 0 : progress.steps_done >= setup.steps;
      if (!is_worth_going_on)
        stop_if_interrupted(std::max<double>(progress.steps_done, setup.first_step), setup.steps);
      if (!quiet) meter.show(progress);
    };
    return starquake::solve(scenario_, setup, observer, warm_up_steps, keeping, ranks_);
  }();
  if (!ranks_.is_first()) return results;

  // Time spent on files says nothing of the devices.
  const bool wrote_files =
      results.checkpoint_seconds > 0 || !scenario_.output.snapshots.views.empty();
  if (!setup.plan.tracing && !wrote_files) planned_->known.refresh(setup, results);
  if (planned_->watts && results.energy.joules)
    warn({"--assume-watts is not used: there are meters."});
  if (planned_->watts) results.energy.assume(*planned_->watts * setup.nodes(), results.seconds);
  if (!results.energy.joules && !quiet) note(labelled("energy", "none. " + results.energy.note));
  if (setup.plan.tracing) {
    if (!quiet) note("Converting the trace\n");
    std::int64_t tasks = 0;
    for (const auto& [name, count] : results.tasks) tasks += count.cpu + count.cuda;
    attempt("trace", [&] { finish_trace(output_->staged_trace(), results.trace_key, tasks); });
  }
  return results;
}

void Computation::attempt(const std::string& what, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    failures_.push_back(fmt::format("their {} could not be finished: {}", what, error.what()));
  }
}

void Computation::conclude(const Results& results) {
  Json json = run_json(scenario_, setup(), results);
  json["files"] = output_ ? output_->files() : std::vector<std::string>();
  const std::string text = format_json(json);
  if (output_) output_->commit(text);
  if (!failures_.empty())
    throw RunError(fmt::format("the results are in {}, but {}", *folder_, failures_.front()));
  if (line_.has("json")) return print(text);
  print(describe(setup(), results) +
        (folder_ ? fmt::format("The results are in {}\n", *folder_) : ""));
}

}  // namespace starquake
