#include "solver/checkpoint_pace.hpp"

#include <algorithm>

namespace starquake {
namespace {

/// Below 2%, since one checkpoint may take longer than the last.
constexpr double kShareOfTime = 0.0125;
// Cheap ones still wear the disk, so they grow rarer as the run goes on.
constexpr double kShareAtRisk = 0.25;
constexpr double kShortestPause = 10;
constexpr double kLongestPause = 1800;

}  // namespace

bool CheckpointPace::is_due(double now, const std::function<double()>& predict) {
  const double pause = now - last_;
  if (pause < std::clamp(kShareAtRisk * last_, kShortestPause, kLongestPause)) return false;
  if (now >= next_prediction_) {
    cost_ = predict();
    next_prediction_ = 2 * now;
  }
  return kShareOfTime * pause >= cost_;
}

void CheckpointPace::note_written(double begun, double ended) {
  cost_ = ended - begun;
  last_ = ended;
  next_prediction_ = HUGE_VAL;
}

}  // namespace starquake
