#include "api/computation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/result_files.hpp"
#include "formats/run_json.hpp"
#include "formats/stage_results.hpp"
#include "report/run_report.hpp"
#include "solver/solve.hpp"
#include "support/hash.hpp"
#include "traces/trace_folder.hpp"

namespace starquake {

void require_same_work(std::uint64_t fingerprint, const Ranks& ranks) {
  const std::vector<std::uint64_t> all = ranks.all_gather(fingerprint);
  const auto other = std::ranges::find_if(all, [&](std::uint64_t its) { return its != all[0]; });
  if (other == all.end()) return;
  throw InputError(
      fmt::format("ranks 0 and {} have different work. All need the same command, case and files.",
                  other - all.begin()));
}

Computation::Computation(Scenario& scenario, Choices choices, const Warnings& warnings,
                         Listener& listener, const Ranks& ranks)
    : scenario_(scenario), choices_(std::move(choices)), listener_(listener), ranks_(ranks) {
  const bool traced = choices_.trace;
  if (traced && !choices_.folder)
    throw InputError("--trace needs a folder for the trace: add -o DIR.");
  // With the user's setting, a calibration would leave a trace of its own in /tmp.
  if (traced) environment_.set("STARPU_FXT_TRACE", "0");
  if (choices_.resume) take_up_older_run(*choices_.folder, scenario);
  if (!ranks.is_alone()) {
    require_same_work(hash_of(hash_text(fingerprint_of(scenario)), scenario.steps, traced,
                              choices_.resume, scenario.checkpoints.every_steps.value_or(0)),
                      ranks);
  }
  planned_.emplace(scenario, choices_, warnings, ranks);
  listener_.warn_together(planned_->warnings);
  ranks.together([&] {
    if (!planned_->shortages.empty()) throw InputError(planned_->shortages.front());
  });
  ranks.on_first([&] {
    if (choices_.folder)
      output_.emplace(*choices_.folder, choices_.overwrite || choices_.resume, traced);
  });
  if (traced) {
    planned_->setup.plan.tracing =
        tracing_for(setup(), ranks.broadcast(output_ ? output_->staged_trace().string() : ""));
  }
}

Results Computation::solve(int warm_up_steps, const Keeping* keeping) {
  RunSetup& setup = planned_->setup;
  if (keeping != nullptr && keeping->folder.resumed() != nullptr) {
    setup.first_step = keeping->folder.resumed()->header().step;
    setup.plan.predicted_seconds *= 1 - 1.0 * setup.first_step / setup.steps;
  }
  listener_.start(setup);
  const Observer observer = [&](const Progress& progress) {
    listener_.follow(progress);
    // With checkpoints, a run that has begun stops after writing one.
    const bool goes_on =
        keeping != nullptr ? progress.steps_done > 0 : progress.steps_done >= setup.steps;
    if (goes_on || !listener_.wants_to_stop()) return;
    throw Interrupted(
        fmt::format("stopped by a signal at step {:.0f} of {}; no results were written",
                    std::max<double>(progress.steps_done, setup.first_step), setup.steps));
  };
  Results results = starquake::solve(scenario_, setup, observer, warm_up_steps, keeping, ranks_);
  listener_.end();
  if (!ranks_.is_first()) return results;

  // Time spent on files says nothing of the devices.
  const bool wrote_files =
      results.checkpoint_seconds > 0 || !scenario_.output.snapshots.views.empty();
  if (!setup.plan.tracing && !wrote_files) planned_->known.refresh(setup, results);
  if (choices_.watts && results.energy.joules)
    listener_.warn("--assume-watts is not used: there are meters.");
  if (choices_.watts) results.energy.assume(*choices_.watts * setup.nodes(), results.seconds);
  if (!results.energy.joules) listener_.note("energy", "none. " + results.energy.note);
  if (setup.plan.tracing) {
    listener_.note("trace", "converting");
    std::int64_t tasks = 0;
    for (const auto& [name, count] : results.tasks) tasks += count.cpu + count.cuda;
    attempt("trace", [&] { finish_trace(output_->staged_trace(), results.trace_key, tasks); });
  }
  return results;
}

void Computation::refuse_to_lose_work() const {
  const Place folder{*choices_.folder};
  if (!choices_.resume) {
    if (!checkpoints_->holds_checkpoints() || choices_.overwrite) return;
    throw InputError(folder,
                     "this folder holds a checkpoint. Add --resume to go on from it, or "
                     "--overwrite to start again.");
  }
  const EarlierRun earlier = earlier_run(folder.file);
  if (checkpoints_->holds_checkpoints() || !earlier.fingerprint) return;
  // Release 0.1 chose other absorbing cells and another step for the same case.
  Scenario older = scenario_;
  Beginning beginning = Beginning::in_older_scheme(older, {});
  beginning.time_step = earlier.time_step;
  beginning.impose_on(older);
  if (*earlier.fingerprint != fingerprint_of(scenario_) &&
      *earlier.fingerprint != fingerprint_of(older)) {
    throw InputError(folder, fmt::format("the case {} has changed since these results were "
                                         "written. Use --overwrite to replace them.",
                                         scenario_.domain.place.file));
  }
}

Results Computation::solve_into_folder() {
  checkpoints_.emplace(*choices_.folder, scenario_, ranks_);
  ranks_.on_first([&] { refuse_to_lose_work(); });
  if (choices_.resume) {
    Warnings warnings;
    checkpoints_->resume(warnings);
    listener_.warn_together(warnings);
  } else {
    checkpoints_->start_afresh();
  }
  const Keeping keeping{
      *checkpoints_,
      [&] {
        if (listener_.wants_to_stop()) return Demand::stop;
        return listener_.wants_checkpoint() ? Demand::checkpoint : Demand::none;
      },
      [&](int step) { listener_.note("checkpoint", fmt::format("after step {}", step)); },
      [&](const std::string& cause) {
        if (ranks_.is_first()) listener_.warn("no checkpoint was written: " + cause);
      }};
  Results results = solve(/*warm_up_steps=*/0, &keeping);
  if (!ranks_.is_first()) return results;

  stage_results(scenario_, results, *output_);
  const std::optional<std::filesystem::path> snapshots = checkpoints_->finish_snapshots();
  if (snapshots) output_->adopt(kSnapshotsFile, *snapshots);
  attempt("report", [&] {
    const std::string page = run_page(scenario_, setup(), results, planned_->warnings, snapshots);
    write_file(output_->stage(kReportFile), page);
  });
  return results;
}

void Computation::attempt(const std::string& what, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    failures_.push_back(fmt::format("their {} could not be finished: {}", what, error.what()));
  }
}

std::string Computation::conclude(const Results& results, const Json& more) {
  Json json = run_json(scenario_, setup(), results);
  json.update(more);
  json["files"] = output_ ? output_->files() : std::vector<std::string>();
  std::string text = format_json(json);
  if (output_) output_->commit(text);
  if (!failures_.empty()) {
    throw RunError(
        fmt::format("the results are in {}, but {}", *choices_.folder, failures_.front()));
  }
  if (checkpoints_) checkpoints_->finish();
  return text;
}

}  // namespace starquake
