#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "studies/survey/shot_runner.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// How a survey is followed and stopped.
struct SurveyWatch {
  /// Whether this rank has been asked to stop.
  std::function<bool()> must_stop;
  /// On another thread of the first rank, for each shot that has been stored or has failed.
  std::function<void(std::size_t shot, const ShotOutcome&)> ended;
};

/// Where the first rank puts the shots.
struct ShotKeeper {
  std::vector<ShotOutcome> earlier;  // of each shot
  /// On another thread, for each that is done.
  std::function<void(const ShotReport&)> keep;
};

/// The devices of all ranks, in the order of the ranks. All call it together.
std::vector<std::vector<SurveyDevice>> gather_devices(const Lanes& lanes, const Ranks& ranks);

/// For the first rank: deals the shots that the keeper lacks to all the devices as they become
/// free, and gives them to it. Returns the shots and the devices. If any rank
/// was stopped, shots are left waiting.
SurveyResults lead_survey(const Survey& survey,
                          const std::vector<std::vector<SurveyDevice>>& devices, ShotRunner& runner,
                          const ShotKeeper& keeper, const Ranks& ranks, const SurveyWatch& watch);

/// For the others meanwhile.
void follow_survey(ShotRunner& runner, const Ranks& ranks, const SurveyWatch& watch);

}  // namespace starquake
