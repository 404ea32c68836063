#include "studies/survey/shot_runner.hpp"

#include <exception>
#include <numeric>
#include <optional>
#include <utility>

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

}  // namespace

void ShotTurn::fit_in(Plan& plan) const {
  plan.owners.first_processor = lane.first_processor;
  plan.among_others = shot;
  plan.built_on_gpu = lane.builds_on_gpu && plan.order.one_block_on_gpu;
}

ShotRunner::ShotRunner(const Survey& survey, const Lanes& lanes, const Machine& machine,
                       Engine& engine, ShotWork& work, const Ranks& ranks)
    : survey_(survey), lanes_(lanes), work_(work), engine_(engine), orders_(lanes.lanes.size()) {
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
  const auto check = [&] {
    if (cancelled_) throw Interrupted("cancelled");
  };
  while (true) {
    ShotReport news;
    {
      std::unique_lock lock(mutex_);
      if (!ordered_.wait(lock, stop, [&] { return !orders_[lane].empty(); })) return;
      news = {orders_[lane].front(), lane};
      orders_[lane].pop_front();
    }
    const auto start = std::chrono::steady_clock::now();
    const auto finish = std::make_shared<ShotWork::Finish>();
    attempt(news.outcome, [&] {
      check();
      if (!runtime_)
        writer_.wait();  // starting StarPU changes the environment, which a writer may read
      *finish =
          work_.simulate({news.shot, lanes_.lanes[lane], runtime_.get(), medium_, engine_, check});
      news.outcome.state = ShotOutcome::State::done;
    });
    news.outcome.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    writer_.wait_for_room(1);
    report(news);
    writer_.add(1, [this, news, finish]() mutable {
      if (*finish) attempt(news.outcome, [&] { (*finish)(news); });
      *finish = nullptr;
      news.has_ended = true;
      report(std::move(news));
    });
  }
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

}  // namespace starquake
