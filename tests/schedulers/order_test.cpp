#include "schedulers/order.hpp"

#include <gmock/gmock.h>

#include "schedulers/planner/plan.hpp"
#include "schedulers/resident.hpp"
#include "tests/helpers/lab.hpp"

namespace starquake::test {
namespace {

/// Counts the phases that each column has taken, and notes any taken out of turn.
class Ledger {
 public:
  Ledger(int nx, int ny) : grid_{0, nx, 0, ny}, taken_(grid_.count()) {}

  void take(const Block& block, const Rect& columns, int stage) {
    for (int i = block.begin[0] + columns.i0; i < block.begin[0] + columns.i1; ++i) {
      for (int j = block.begin[1] + columns.j0; j < block.begin[1] + columns.j1; ++j) {
        faults_ += at(i, j) != stage ? 1 : 0;
        for (int d = -block.halo; d <= block.halo; ++d) {
          check_neighbour(i + d, j, stage);
          check_neighbour(i, j + d, stage);
        }
        ++taken_[i * grid_.j1 + j];
      }
    }
  }

  [[nodiscard]] int at(int i, int j) const { return taken_[i * grid_.j1 + j]; }
  [[nodiscard]] const std::vector<int>& taken() const { return taken_; }
  [[nodiscard]] int faults() const { return faults_; }

 private:
  /// It must have taken the phase before, and not the one after.
  void check_neighbour(int i, int j, int stage) {
    if (grid_.holds(i, j) && at(i, j) != stage && at(i, j) != stage + 1) ++faults_;
  }

  Rect grid_;
  std::vector<int> taken_;
  int faults_ = 0;
};

TEST(Order, TakesEachColumnThroughEachPhaseOnceAndInTurn) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const std::array grid{dice.between(1, 40), dice.between(1, 40), 8};
    const int steps = dice.between(1, 7);
    Plan plan{.cut = {.block_size = {dice.between(1, 25), dice.between(1, 25)}},
              .order = {.fused_steps = dice.between(0, 4)}};
    const int phases = seed % 2 == 0 ? 2 : 1;
    plan.cut.halo_width = phases == 2 ? 2 : dice.between(1, kMaxHaloWidth);
    if (dice.coin())
      plan.order.window = {plan.cut.block_size[0] * dice.between(1, 2),
                           plan.cut.block_size[1] * dice.between(1, 3)};
    const Partition partition(grid, plan.cut);
    const PassOrder order(partition, plan.order, phases, 100, steps);

    Ledger ledger(grid[0], grid[1]);
    std::vector<bool> ended(partition.count());
    for (std::int64_t window = 0; window < order.windows(); ++window) {
      const std::vector<std::int64_t> announced = order.blocks_of(window);
      order.for_each_visit(window, [&](const Visit& visit) {
        const Block block = partition.block(visit.block);
        EXPECT_TRUE(std::binary_search(announced.begin(), announced.end(), visit.block)) << seed;
        EXPECT_FALSE(ended[visit.block]) << seed;
        ended[visit.block] = visit.ends_pass;
        for_each_rect(visit, block, [&](int n, const Rect& columns) {
          ledger.take(block, columns, phases * (visit.step - 100) + visit.turn + n);
        });
      });
    }
    EXPECT_EQ(ledger.faults(), 0) << seed;
    EXPECT_THAT(ledger.taken(), testing::Each(phases * steps)) << seed;
    EXPECT_THAT(ended, testing::Each(true)) << seed;
  }
}

TEST(Priority, FavoursEarlierRoundsAndThenAwaitedTasks) {
  EXPECT_GT(priority_of(7, false), priority_of(8, true));
  EXPECT_GT(priority_of(7, true), priority_of(7, false));
  for (std::int64_t round = 0; round < 200; ++round) {
    EXPECT_GE(priority_of(round, false), 0);
    EXPECT_LE(priority_of(round, true), Runtime::kMaxPriority);
  }
}

}  // namespace
}  // namespace starquake::test
