#include "studies/survey/survey_shots.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "formats/seismograms/segy_seismograms.hpp"
#include "solver/solve.hpp"
#include "store/common/result_files.hpp"
#include "store/results/results_folder.hpp"
#include "store/results/run_json.hpp"
#include "store/results/stage_results.hpp"
#include "store/results/survey_folder.hpp"

namespace starquake {
namespace {

std::uint64_t checksum_of(const std::vector<Seismogram>& seismograms) {
  std::uint64_t hash = 0;
  for (const Seismogram& seismogram : seismograms) {
    for (const Channel& channel : seismogram.channels)
      hash = hash_of(hash, hash_floats(0, channel.samples));
  }
  return hash;
}

}  // namespace

/// A shot on its way.
struct SurveyShots::Work {
  Scenario scenario;
  RunSetup setup;
  std::optional<ResultsFolder> folder;
  std::optional<CheckpointFolder> unfinished;  // which holds the snapshots
  Results results;
};

ShotWork::Finish SurveyShots::simulate(const ShotTurn& turn) {
  const Observer observer = [&](const Progress&) { turn.check(); };
  const Lane& lane = turn.lane;
  const auto shared = std::make_shared<Work>();
  Work& work = *shared;
  work.scenario = survey_.scenario_of(turn.shot);
  work.scenario.checkpoints = {};
  Warnings ignored;  // those of the largest shot have been told
  work.setup = set_up(work.scenario, lane.machine, lane.rates, lane.request, ignored);
  if (!folder_.empty() && has_shot_folders(survey_.common)) {
    const std::filesystem::path path = folder_ / kShotsFolder / survey_.shots[turn.shot].name;
    work.folder.emplace(path, /*overwrite=*/true);
    work.unfinished.emplace(path, work.scenario).start_afresh();
  }
  std::optional<SnapshotFile> in_memory;
  SnapshotFile* snapshots = work.unfinished ? work.unfinished->snapshots() : nullptr;
  if (keeps_snapshots_ && !work.scenario.output.snapshots.views.empty())
    snapshots = &in_memory.emplace("", work.scenario);

  if (turn.runtime != nullptr) {
    turn.fit_in(work.setup.plan);
    work.results = solve_among_others(*turn.runtime, work.scenario, work.setup, observer, snapshots,
                                      turn.medium, /*with_checksum=*/work.folder.has_value());
  } else {
    std::optional<Keeping> keeping;
    if (work.unfinished) keeping.emplace(Keeping{*work.unfinished, [] { return Demand::none; }});
    work.results = solve(work.scenario, work.setup, observer, 0, keeping ? &*keeping : nullptr,
                         Ranks::alone(), &turn.engine, snapshots);
  }
  if (in_memory) work.results.snapshots = in_memory->file();
  return [this, shared](ShotReport& news) { write(*shared, news); };
}

void SurveyShots::write(Work& work, ShotReport& news) {
  const std::vector<Seismogram>& seismograms = work.results.seismograms;
  news.outcome.checksum = checksum_of(seismograms);
  if (work.folder && work.unfinished) {
    Scenario own = work.scenario;
    own.output.formats.erase(Format::segy);
    stage_results(own, work.results, work.unfinished->finish_snapshots(), *work.folder);
    work.folder->commit(run_json(own, work.setup, work.results));
  }
  if (!folder_.empty() && has_survey_file(work.scenario))
    news.record = segy_record(work.scenario, seismograms, news.shot);
  const std::scoped_lock lock(mutex_);
  kept_[news.shot] = std::move(work.results);
  if (!folder_.empty()) kept_.erase(std::next(kept_.begin()), kept_.end());
}

decltype(SurveyResults::kept) SurveyShots::take_kept() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(kept_, {});
}

}  // namespace starquake
