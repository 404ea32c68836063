#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "scenario/survey.hpp"
#include "schedulers/planner/lanes.hpp"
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

  void serialize(auto& archive) { archive(shot, lane, has_ended, outcome, record); }
};

/// One process's part in a survey. A thread for each slot of each lane prepares and simulates
/// shots, and another writes them meanwhile.
class ShotRunner {
 public:
  /// All but the path, which is the survey's folder, must outlive it. Without a folder, it keeps
  /// all seismograms and maps, and the snapshots if it is to. If the lanes are traced, all ranks
  /// start together.
  ShotRunner(const Survey& survey, const Lanes& lanes, const Machine& machine, Engine& engine,
             std::filesystem::path folder, bool keeps_snapshots, const Ranks& ranks);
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
  /// Those that it has kept.
  decltype(SurveyResults::kept) take_kept();

 private:
  struct Work;

  void serve(const std::stop_token& stop, int lane);
  void simulate(Work& work);
  void write(Work& work);
  void report(ShotReport news);

  const Survey& survey_;
  const Lanes& lanes_;
  std::filesystem::path folder_;
  bool keeps_snapshots_;
  Engine& engine_;
  Engine::Lease runtime_;  // null if each shot takes its own
  const SharedMedium* medium_ = nullptr;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::condition_variable_any ordered_;
  std::condition_variable reported_;
  std::vector<std::deque<std::size_t>> orders_;  // by lane
  std::vector<ShotReport> reports_;
  decltype(SurveyResults::kept) kept_;
  Background writer_{/*capacity=*/2};  // in shots
  std::vector<std::jthread> threads_;
};

}  // namespace starquake
