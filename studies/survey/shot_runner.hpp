#pragma once

#include <cereal/types/memory.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "scenario/gradient.hpp"
#include "scenario/survey.hpp"
#include "schedulers/planner/lanes.hpp"
#include "schedulers/planner/plan.hpp"
#include "solver/engine.hpp"
#include "store/results/survey_results.hpp"
#include "support/system/background.hpp"

namespace starquake {

/// News of a shot. Each that was started has two: when it leaves its lane, and when it has ended.
struct ShotReport {
  std::size_t shot = 0;
  int lane = 0;
  bool has_ended = false;
  ShotOutcome outcome;  // still waiting if it was cancelled
  std::string record;   // for the survey's SEG-Y file
  std::shared_ptr<Gradient> gradient;

  void serialize(auto& archive) { archive(shot, lane, has_ended, outcome, record, gradient); }
};

/// A shot that has got its place in a lane.
struct ShotTurn {
  std::size_t shot;
  const Lane& lane;
  Runtime* runtime;  // null if the shot is to lease its own from the engine
  const SharedMedium* medium;
  Engine& engine;
  std::function<void()> check;  // throws Interrupted once the shots are cancelled

  /// For a runtime that others use too.
  void fit_in(Plan& plan) const;
};

/// What is done with each shot, on several threads at once.
class ShotWork {
 public:
  /// What is left to do for a shot after its lane. It completes the news.
  using Finish = std::function<void(ShotReport&)>;

  virtual ~ShotWork() = default;
  virtual Finish simulate(const ShotTurn& turn) = 0;
  /// What it has done of the shots that are under way, in shots.
  [[nodiscard]] virtual double partly_done() const { return 0; }
};

/// One process's part in a survey. A thread for each slot of each lane prepares and simulates
/// shots, and another writes them meanwhile.
class ShotRunner {
 public:
  /// All of them must outlive it. If the lanes are traced, all ranks start together.
  ShotRunner(const Survey& survey, const Lanes& lanes, const Machine& machine, Engine& engine,
             ShotWork& work, const Ranks& ranks);
  ShotRunner(const ShotRunner&) = delete;
  ShotRunner& operator=(const ShotRunner&) = delete;
  ~ShotRunner();

  /// The lane must have a free slot.
  void start(std::size_t shot, int lane);
  /// Shots that are being simulated end at once.
  void cancel() { cancelled_ = true; }
  /// Waits at most that long for some.
  std::vector<ShotReport> take_reports(std::chrono::milliseconds patience);
  /// Once all shots have ended: stops the trace, in which a shot is a block, and returns its names.
  TraceKey end_trace();

 private:
  void serve(const std::stop_token& stop, int lane);
  void report(ShotReport news);

  const Survey& survey_;
  const Lanes& lanes_;
  ShotWork& work_;
  Engine& engine_;
  Engine::Lease runtime_;  // null if each shot takes its own
  const SharedMedium* medium_ = nullptr;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::condition_variable_any ordered_;
  std::condition_variable reported_;
  std::vector<std::deque<std::size_t>> orders_;  // by lane
  std::vector<ShotReport> reports_;
  Background writer_{/*capacity=*/2};  // in shots
  std::vector<std::jthread> threads_;
};

}  // namespace starquake
