#include "schedulers/planner/replay.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "tests/helpers/lab.hpp"

namespace starquake::test {
namespace {

TEST(Replay, RecomputesAsLittleAsAnySchedule) {
  constexpr int kSegments = 40;
  constexpr int kCheckpoints = 5;
  // The segments that are passed without their frames, found by trying every place.
  std::array<std::array<int, kSegments + 1>, kCheckpoints + 1> least{};
  for (int n = 2; n <= kSegments; ++n) least[0][n] = n * (n - 1) / 2;
  for (int kept = 1; kept <= kCheckpoints; ++kept) {
    for (int n = 2; n <= kSegments; ++n) {
      const auto cost = [&](int m) { return m + least[kept - 1][n - m] + least[kept][m]; };
      least[kept][n] = cost(1);
      for (int m = 2; m < n; ++m) least[kept][n] = std::min(least[kept][n], cost(m));
      EXPECT_EQ(cost(segments_before_checkpoint(n, kept)), least[kept][n]) << n << " " << kept;
    }
  }
}

TEST(Replay, StaysWithinItsRoom) {
  Dice dice(8);
  for (int trial = 0; trial < 300; ++trial) {
    const int frames = dice.between(1, 900);
    const double checkpoint = dice.between(2, 12);
    const ReplayRoom room{1.0 * dice.between(1, 1200), 1.0 * dice.between(1, 1200),
                          dice.between(0, 2) / 2.0};
    const Replay replay = plan_replay(frames, 1, checkpoint, room);
    EXPECT_LE(replay.slots * room.gpu_share, room.gpu);
    EXPECT_LE(replay.slots * (1 - room.gpu_share) + replay.checkpoints * checkpoint, room.host);
    EXPECT_EQ(replay.first_frame(0), 0);
    EXPECT_EQ(replay.first_frame(replay.segments()), frames);
    if (frames <= std::min(room.host, room.gpu)) {
      EXPECT_EQ(replay.forward_runs(), 1);
    }
  }
}

}  // namespace
}  // namespace starquake::test
