#include "studies/survey/shot_runner.hpp"

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "formats/seismograms/segy_seismograms.hpp"
#include "solver/solve.hpp"
#include "store/common/result_files.hpp"
#include "store/results/results_folder.hpp"
#include "store/results/run_json.hpp"
#include "store/results/stage_results.hpp"
#include "store/results/survey_folder.hpp"
#include "support/system/file_watch.hpp"

namespace starquake {
namespace {

/// Turns a failure into the shot's outcome, so that the others go on. They cannot where an input
/// has changed, which leaves the shot waiting with that error.
void attempt(ShotOutcome& outcome, const std::function<void()>& action) {
  try {
    action();
  } catch (const Interrupted&) {
    outcome.state = ShotOutcome::State::waiting;
  } catch (const InputChanged& change) {
    outcome.state = ShotOutcome::State::waiting;
    outcome.error = change.what();
  } catch (const std::exception&) {
    outcome.state = ShotOutcome::State::failed;
    outcome.error = Failure::current().message;
  }
}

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
struct ShotRunner::Work {
  ShotReport news;
  Scenario scenario;
  RunSetup setup;
  std::optional<ResultsFolder> folder;
  std::optional<CheckpointFolder> unfinished;  // which holds the snapshots
  Results results;
};

ShotRunner::ShotRunner(const Survey& survey, const Lanes& lanes, const Machine& machine,
                       Engine& engine, std::filesystem::path folder, bool keeps_snapshots,
                       const Ranks& ranks)
    : survey_(survey),
      lanes_(lanes),
      folder_(std::move(folder)),
      keeps_snapshots_(keeps_snapshots),
      engine_(engine),
      orders_(lanes.lanes.size()) {
  if (const std::optional<RuntimeSettings>& workers = lanes.workers) {
    runtime_ = engine.lease(*workers, machine, workers->tracing ? ranks : Ranks::alone());
    runtime_->record(true);
    medium_ = engine.medium(survey.common, lanes.shares_medium);
  }
  for (int lane = 0; lane < std::ssize(lanes.lanes); ++lane) {
    for (int slot = 0; slot < lanes.lanes[lane].slots; ++slot) {
      threads_.emplace_back([this, lane](const std::stop_token& stop) { serve(stop, lane); });
    }
  }
}

ShotRunner::~ShotRunner() { cancel(); }

void ShotRunner::start(std::size_t shot, int lane) {
  const std::scoped_lock lock(mutex_);
  orders_.at(lane).push_back(shot);
  ordered_.notify_all();
}

void ShotRunner::serve(const std::stop_token& stop, int lane) {
  while (true) {
    const auto work = std::make_shared<Work>();
    {
      std::unique_lock lock(mutex_);
      if (!ordered_.wait(lock, stop, [&] { return !orders_[lane].empty(); })) return;
      work->news = {orders_[lane].front(), lane};
      orders_[lane].pop_front();
    }
    ShotOutcome& outcome = work->news.outcome;
    const auto start = std::chrono::steady_clock::now();
    attempt(outcome, [&] { simulate(*work); });
    outcome.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    writer_.wait_for_room(1);
    report(work->news);
    writer_.add(1, [this, work] {
      if (work->news.outcome.is_done()) attempt(work->news.outcome, [&] { write(*work); });
      work->unfinished.reset();
      work->folder.reset();
      work->news.has_ended = true;
      report(std::move(work->news));
    });
  }
}

void ShotRunner::simulate(Work& work) {
  const Observer observer = [&](const Progress&) {
    if (cancelled_) throw Interrupted("cancelled");
  };
  observer({});
  const Lane& lane = lanes_.lanes[work.news.lane];
  work.scenario = survey_.scenario_of(work.news.shot);
  work.scenario.checkpoints = {};
  Warnings ignored;  // those of the largest shot have been told
  work.setup = set_up(work.scenario, lane.machine, lane.rates, lane.request, ignored);
  if (!folder_.empty() && has_shot_folders(survey_.common)) {
    const std::filesystem::path path = folder_ / kShotsFolder / survey_.shots[work.news.shot].name;
    work.folder.emplace(path, /*overwrite=*/true);
    work.unfinished.emplace(path, work.scenario).start_afresh();
  }
  std::optional<SnapshotFile> in_memory;
  SnapshotFile* snapshots = work.unfinished ? work.unfinished->snapshots() : nullptr;
  if (keeps_snapshots_ && !work.scenario.output.snapshots.views.empty())
    snapshots = &in_memory.emplace("", work.scenario);

  if (runtime_) {
    Plan& plan = work.setup.plan;
    plan.owners.first_processor = lane.first_processor;
    plan.among_others = work.news.shot;
    plan.built_on_gpu = lane.builds_on_gpu && plan.order.one_block_on_gpu;
    work.results = solve_among_others(*runtime_, work.scenario, work.setup, observer, snapshots,
                                      medium_, /*with_checksum=*/work.folder.has_value());
  } else {
    writer_.wait();  // starting StarPU changes the environment, which a writer may read
    std::optional<Keeping> keeping;
    if (work.unfinished) keeping.emplace(Keeping{*work.unfinished, [] { return Demand::none; }});
    work.results = solve(work.scenario, work.setup, observer, 0, keeping ? &*keeping : nullptr,
                         Ranks::alone(), &engine_, snapshots);
  }
  if (in_memory) work.results.snapshots = in_memory->file();
  work.news.outcome.state = ShotOutcome::State::done;
}

void ShotRunner::write(Work& work) {
  const std::vector<Seismogram>& seismograms = work.results.seismograms;
  work.news.outcome.checksum = checksum_of(seismograms);
  if (work.folder && work.unfinished) {
    Scenario own = work.scenario;
    own.output.formats.erase(Format::segy);
    stage_results(own, work.results, work.unfinished->finish_snapshots(), *work.folder);
    work.folder->commit(run_json(own, work.setup, work.results));
  }
  if (!folder_.empty() && has_survey_file(work.scenario))
    work.news.record = segy_record(work.scenario, seismograms, work.news.shot);
  const std::scoped_lock lock(mutex_);
  kept_[work.news.shot] = std::move(work.results);
  if (!folder_.empty()) kept_.erase(std::next(kept_.begin()), kept_.end());
}

void ShotRunner::report(ShotReport news) {
  const std::scoped_lock lock(mutex_);
  reports_.push_back(std::move(news));
  reported_.notify_one();
}

std::vector<ShotReport> ShotRunner::take_reports(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  reported_.wait_for(lock, patience, [&] { return !reports_.empty(); });
  return std::exchange(reports_, {});
}

TraceKey ShotRunner::end_trace() {
  runtime_->record(false);
  TraceKey key = runtime_->names();
  key.edges = {std::vector<int>(survey_.shots.size() + 1), {0, 1}};
  std::iota(key.edges[0].begin(), key.edges[0].end(), 0);
  return key;
}

decltype(SurveyResults::kept) ShotRunner::take_kept() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(kept_, {});
}

}  // namespace starquake
