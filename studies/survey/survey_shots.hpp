#pragma once

#include <filesystem>
#include <mutex>

#include "studies/survey/shot_runner.hpp"

namespace starquake {

/// The shots of a survey, with their seismograms and files.
class SurveyShots final : public ShotWork {
 public:
  /// The survey must outlive it. Without the survey's folder, it keeps all seismograms and maps,
  /// and the snapshots if it is to.
  SurveyShots(const Survey& survey, std::filesystem::path folder, bool keeps_snapshots)
      : survey_(survey), folder_(std::move(folder)), keeps_snapshots_(keeps_snapshots) {}

  Finish simulate(const ShotTurn& turn) override;
  /// Those that it has kept.
  decltype(SurveyResults::kept) take_kept();

 private:
  struct Work;

  void write(Work& work, ShotReport& news);

  const Survey& survey_;
  std::filesystem::path folder_;
  bool keeps_snapshots_;
  std::mutex mutex_;
  decltype(SurveyResults::kept) kept_;
};

}  // namespace starquake
