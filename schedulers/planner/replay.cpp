#include "schedulers/planner/replay.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {
namespace {

/// The segments that can be reversed from so many checkpoints, the start among them, if none is
/// passed more often than `passes`.
double reach_of(int checkpoints, int passes) {
  double ways = passes < 0 ? 0 : 1;
  for (int n = 1; n <= std::min(checkpoints, passes); ++n)
    ways = ways * (checkpoints + passes + 1 - n) / n;
  return ways;
}

int passes_for(int segments, int checkpoints) {
  int passes = 0;
  while (reach_of(checkpoints, passes) < segments) ++passes;
  return passes;
}

}  // namespace

int Replay::first_frame(int segment) const {
  return std::max(0, frames - (segments() - segment) * slots);
}

double Replay::forward_runs() const {
  const int passes = passes_for(segments(), checkpoints + 1);
  const double passed = 1.0 * passes * segments() - reach_of(checkpoints + 2, passes - 1);
  // The first segment lacks some frames each time that it is passed.
  return 1 + (passed * slots - 1.0 * passes * (segments() * slots - frames)) / frames;
}

int segments_before_checkpoint(int segments, int checkpoints) {
  const int passes = passes_for(segments, checkpoints + 1);
  const double before =
      std::max(segments - reach_of(checkpoints, passes), reach_of(checkpoints + 1, passes - 2));
  return static_cast<int>(std::clamp<double>(before, 1, segments - 1));
}

Replay plan_replay(int frames, double frame_bytes, double checkpoint_bytes,
                   const ReplayRoom& room) {
  constexpr int kMostCheckpoints = 256;
  constexpr double kPerCheckpoint = 1e-3;  // of a forward run
  const auto with = [&](int checkpoints) {
    double slots = frames;
    if (room.gpu_share > 0) slots = std::min(slots, room.gpu / (room.gpu_share * frame_bytes));
    if (room.gpu_share < 1) {
      slots = std::min(slots, (room.host - checkpoints * checkpoint_bytes) /
                                  ((1 - room.gpu_share) * frame_bytes));
    }
    return Replay{frames, static_cast<int>(std::max(1.0, slots)), checkpoints};
  };
  const auto cost = [](const Replay& replay) {
    return replay.forward_runs() + kPerCheckpoint * replay.checkpoints;
  };
  Replay best = with(0);
  for (int count = 1; count <= std::min<double>(kMostCheckpoints, room.host / checkpoint_bytes);
       ++count) {
    if (cost(with(count)) < cost(best)) best = with(count);
  }
  return best;
}

}  // namespace starquake
