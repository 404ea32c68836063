#include "api/computation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

#include "report/run_report.hpp"
#include "scenario/fingerprints.hpp"
#include "solver/solve.hpp"
#include "store/common/disk_room.hpp"
#include "store/common/result_files.hpp"
#include "store/results/earlier_results.hpp"
#include "store/results/run_json.hpp"
#include "store/results/stage_results.hpp"
#include "support/numerics/hash.hpp"
#include "support/system/standard_streams.hpp"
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
  occupy_standard_streams();  // the library's caller may have closed them
  const bool traced = choices_.trace;
  if (traced && !choices_.folder)
    throw InputError("--trace needs a folder for the trace: add -o DIR.");
  // With the user's setting, a calibration would leave a trace of its own in /tmp.
  if (traced) environment_.set("STARPU_FXT_TRACE", "0");
  ranks.on_first([&] {
    if (choices_.resume) settle(*choices_.folder);
  });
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
    planned_->setup.plan.runtime.tracing =
        tracing_for(setup(), ranks.broadcast(output_ ? output_->staged_trace().string() : ""));
  }
}

Computation::~Computation() {
  // An overwriting that has failed with nothing to go on from leaves the folder as it was.
  if (!has_noted_overwrite_ || checkpoints_->has_own_checkpoint() || listener_.wants_to_stop())
    return;
  std::error_code ignored;
  remove(std::filesystem::path(*choices_.folder) / kOverwriteFile, ignored);
}

Results Computation::solve(int warm_up_steps, const Keeping* keeping) {
  RunSetup& setup = planned_->setup;
  if (keeping != nullptr && keeping->folder.resumed() != nullptr) {
    setup.first_step = keeping->folder.resumed()->header().step;
    setup.plan.predicted.seconds *= 1 - 1.0 * setup.first_step / setup.steps;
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
  constexpr double kNegligible = 0.02;
  const bool wrote_files = results.checkpoint_seconds > kNegligible * results.seconds ||
                           !scenario_.output.snapshots.views.empty();
  if (!setup.plan.runtime.tracing && !wrote_files) planned_->known.refresh(setup, results);
  if (choices_.watts && results.energy.joules)
    listener_.warn("--assume-watts is not used: there are meters.");
  if (choices_.watts) results.energy.assume(*choices_.watts * setup.nodes(), results.seconds);
  if (!results.energy.joules) listener_.note("energy", "none. " + results.energy.note);
  if (setup.plan.runtime.tracing) {
    listener_.note("trace", "converting");
    std::int64_t tasks = 0;
    for (const auto& [name, count] : results.tasks) tasks += count.cpu + count.cuda;
    attempt("trace", [&] { finish_trace(output_->staged_trace(), results.trace_key, tasks); });
  }
  return results;
}

void Computation::start_afresh() {
  ranks_.on_first([&] {
    if (choices_.overwrite || !checkpoints_->holds_checkpoints()) return;
    throw InputError({*choices_.folder},
                     "this folder holds a checkpoint. Add --resume to go on from it, or "
                     "--overwrite to start again.");
  });
  checkpoints_->start_afresh();
}

void Computation::resume() {
  const std::filesystem::path folder = *choices_.folder;
  const bool is_overwrite =
      ranks_.broadcast(ranks_.is_first() && is_overwriting(folder, scenario_));
  Warnings warnings;
  try {
    checkpoints_->resume(warnings);
  } catch (const InputError&) {
    if (!is_overwrite) throw;
    warnings.push_back(Place{folder.string()}.describe(
        "the run that began here with --overwrite has left no sound checkpoint, so it starts "
        "again."));
    checkpoints_->start_afresh();
  }
  ranks_.on_first([&] {
    if (is_overwrite) return;
    refuse_lesser_results(folder, scenario_, checkpoints_->has_own_checkpoint());
    output_->keep_trace();
  });
  listener_.warn_together(warnings);
}

void Computation::require_disk_room() {
  const std::filesystem::path folder = *choices_.folder;
  const std::filesystem::path working = folder / kCheckpointFolder;
  const double to_come = checkpoints_->snapshot_bytes_to_come();
  // If checkpoint/ is a link to another disk, they are copied from there at the end.
  const bool is_apart = disk_of(working) != disk_of(folder);
  require_room({{"snapshots", folder, is_apart ? snapshot_bytes(scenario_) : to_come},
                {"snapshots", working, is_apart ? to_come : 0},
                {"seismograms and maps", folder, recording_bytes(scenario_)}});
}

Results Computation::solve_into_folder() {
  checkpoints_.emplace(*choices_.folder, scenario_, ranks_);
  choices_.resume ? resume() : start_afresh();
  ranks_.on_first([&] {
    require_disk_room();
    has_noted_overwrite_ = choices_.overwrite && (checkpoints_->holds_checkpoints() ||
                                                  holds_run_results(*choices_.folder));
    if (has_noted_overwrite_) note_overwrite(*choices_.folder, scenario_);
  });
  const Keeping keeping{
      *checkpoints_,
      [&] {
        if (listener_.wants_to_stop()) return Demand::stop;
        return listener_.wants_checkpoint() ? Demand::checkpoint : Demand::none;
      },
      [&](int step) { listener_.note("checkpoint", fmt::format("after step {}", step)); },
      [&](const std::string& cause) {
        if (ranks_.is_first()) listener_.warn("no checkpoint was written: " + cause);
      },
      [start = std::chrono::steady_clock::now()] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      }};
  Results results = solve(/*warm_up_steps=*/0, &keeping);
  if (!ranks_.is_first()) return results;

  stage_results(scenario_, results, *output_);
  const std::optional<std::filesystem::path> snapshots = checkpoints_->finish_snapshots();
  if (snapshots) output_->adopt(kSnapshotsFile, *snapshots);
  for (const std::filesystem::path& file : checkpoints_->earlier_files()) output_->retire(file);
  output_->retire(std::filesystem::path(*choices_.folder) / kOverwriteFile);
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
