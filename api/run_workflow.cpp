#include "api/run_workflow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "report/results_report.hpp"
#include "scenario/fingerprints.hpp"
#include "solver/solve.hpp"
#include "store/common/disk_room.hpp"
#include "store/common/result_files.hpp"
#include "store/results/earlier_results.hpp"
#include "store/results/plan_json.hpp"
#include "store/results/run_json.hpp"
#include "store/results/stage_results.hpp"
#include "studies/tuning/saved_tuning.hpp"

namespace starquake {

RunWorkflow::~RunWorkflow() {
  // An overwriting that has failed with nothing to go on from leaves the folder as it was.
  if (!has_noted_overwrite_ || checkpoints_->has_own_checkpoint() || listener_.wants_to_stop())
    return;
  std::error_code ignored;
  remove(*options_.output / kOverwriteFile, ignored);
}

Json RunWorkflow::planned_json() const { return plan_json(scenario_, setup_); }

std::uint64_t RunWorkflow::fingerprint() const {
  return hash_of(hash_text(fingerprint_of(scenario_)), scenario_.steps,
                 scenario_.checkpoints.every_steps.value_or(0));
}

Warnings RunWorkflow::plan(const Machine& machine, const Rates& rates) {
  Options request = options_;
  const std::string tuning =
      ranks_.is_alone() ? take_saved_tuning(scenario_, machine, rates, request, warnings_) : "";
  setup_ = set_up(scenario_, machine, rates, request, warnings_, ranks_);
  setup_.plan.tuning = tuning;
  Warnings shortages = find_shortages(setup_, scenario_.domain.place);
  add_shortage_for(snapshot_bytes(scenario_), shortages);
  return shortages;
}

OutputFolder& RunWorkflow::open(const std::filesystem::path& folder) {
  return output_.emplace(folder, options_.overwrite || options_.resume, options_.trace);
}

void RunWorkflow::compute() {
  if (!options_.output) return simulate(/*warm_up_steps=*/0);
  checkpoints_.emplace(*options_.output, scenario_, ranks_);
  options_.resume ? resume() : start_afresh();
  ranks_.on_first([&] {
    require_disk_room();
    has_noted_overwrite_ = options_.overwrite && (checkpoints_->holds_checkpoints() ||
                                                  holds_run_results(*options_.output));
    if (has_noted_overwrite_) note_overwrite(*options_.output, scenario_);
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
  if (const CheckpointReader* resumed = checkpoints_->resumed()) {
    setup_.first_step = resumed->header().step;
    setup_.plan.predicted.seconds *= 1 - 1.0 * setup_.first_step / setup_.steps;
  }
  simulate(/*warm_up_steps=*/0, &keeping);
}

void RunWorkflow::start_afresh() {
  ranks_.on_first([&] {
    if (options_.overwrite || !checkpoints_->holds_checkpoints()) return;
    throw InputError({options_.output->string()},
                     "this folder holds a checkpoint. Add --resume to go on from it, or "
                     "--overwrite to start again.");
  });
  checkpoints_->start_afresh();
}

void RunWorkflow::resume() {
  const std::filesystem::path& folder = *options_.output;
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
  warn_together(warnings);
}

void RunWorkflow::require_disk_room() {
  const std::filesystem::path& folder = *options_.output;
  const std::filesystem::path working = folder / kCheckpointFolder;
  const double to_come = checkpoints_->snapshot_bytes_to_come();
  // If checkpoint/ is a link to another disk, they are copied from there at the end.
  const bool is_apart = disk_of(working) != disk_of(folder);
  require_room({{"snapshots", folder, is_apart ? snapshot_bytes(scenario_) : to_come},
                {"snapshots", working, is_apart ? to_come : 0},
                {"seismograms and maps", folder, recording_bytes(scenario_)}});
}

void RunWorkflow::simulate(int warm_up_steps, const Keeping* keeping) {
  if (options_.trace) setup_.plan.runtime.tracing = tracing_for(setup_, trace_folder_);
  show_plan();
  listener_.start(scenario_, setup_);
  const Observer observer = [&](const Progress& progress) {
    listener_.follow({progress.steps_done, setup_.steps, progress.peak});
    // With checkpoints, a run that has begun stops after writing one.
    const bool goes_on =
        keeping != nullptr ? progress.steps_done > 0 : progress.steps_done >= setup_.steps;
    if (goes_on || !listener_.wants_to_stop()) return;
    throw Interrupted(
        fmt::format("stopped by a signal at step {:.0f} of {}; no results were written",
                    std::max<double>(progress.steps_done, setup_.first_step), setup_.steps));
  };
  std::optional<SnapshotFile> snapshots;
  if (keeps_in_memory_ && !scenario_.output.snapshots.views.empty())
    snapshots.emplace("", scenario_);
  results_ = solve(scenario_, setup_, observer, warm_up_steps, keeping, ranks_,
                   &resources_.engine(), snapshots ? &*snapshots : nullptr);
  if (snapshots) results_.snapshots = snapshots->file();
  listener_.end();
  if (!ranks_.is_first()) return;

  // Time spent on files says nothing of the devices.
  constexpr double kNegligible = 0.02;
  const bool wrote_files = results_.checkpoint_seconds > kNegligible * results_.seconds ||
                           !scenario_.output.snapshots.views.empty();
  if (!options_.trace && !wrote_files) resources_.known().refresh(options_, setup_, results_);
  Energy& energy = results_.energy;
  if (const std::optional<double>& watts = options_.assume_watts) {
    if (energy.joules) listener_.warn("--assume-watts is not used: there are meters.");
    energy.assume(*watts * setup_.nodes(), results_.seconds);
  }
  if (!energy.joules) listener_.note("energy", "none. " + energy.note);
}

Json RunWorkflow::stage() {
  if (options_.trace) {
    listener_.note("trace", "converting");
    std::int64_t tasks = 0;
    for (const auto& [name, count] : results_.tasks) tasks += count.cpu + count.cuda;
    stage_trace(results_.trace_key, tasks);
  }
  if (checkpoints_ && output_) {
    const std::optional<std::filesystem::path> snapshots = checkpoints_->finish_snapshots();
    stage_results(scenario_, results_, snapshots, *output_);
    for (const std::filesystem::path& file : checkpoints_->earlier_files()) output_->retire(file);
    output_->retire(output_->home() / kOverwriteFile);
    stage_report([&] {
      const auto file = snapshots ? std::make_unique<NetcdfFile>(*snapshots) : nullptr;
      return results_page(scenario_, setup_, results_, warnings_, file.get());
    });
  } else if (keeps_in_memory_) {
    stage_report([&] {
      return results_page(scenario_, setup_, results_, warnings_, results_.snapshots.get());
    });
  }
  return run_json(scenario_, setup_, results_);
}

std::string RunWorkflow::summary() const { return summary_of(setup_, results_); }

void RunWorkflow::conclude(const std::string& json) {
  require_complete();  // which keeps the checkpoints for another try
  if (checkpoints_) checkpoints_->finish();
  announce(json, summary());
}

}  // namespace starquake
