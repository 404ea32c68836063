#include "schedulers/split.hpp"

#include <gmock/gmock.h>

#include "mesh/blocks.hpp"
#include "schedulers/owners.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;

/// Equal rows of 100 columns and 1 kB; the last device stands for the cores.
RowCosts equal_rows(int rows, const std::vector<double>& seconds, int cpus) {
  RowCosts costs{.rows = std::vector<RowCosts::Row>(rows, {100, 1000}),
                 .bus_bytes_per_second = 1000};
  for (const double each : seconds) costs.devices.push_back({std::vector(rows, each)});
  costs.devices.back().workers = cpus;
  return costs;
}

TEST(Split, GivesBinottosExampleItsMakespan) {
  std::vector<ItemCost> items;
  for (const ItemCost& item : std::vector<ItemCost>{
           {149560, 1800}, {151380, 1600}, {2200, 640}, {1700, 630}, {670, 630}, {330, 630}}) {
    items.insert(items.end(), 2, item);
  }
  const Split split = split_by_difference(items);
  EXPECT_EQ(split.makespan, 7600);
  EXPECT_EQ(std::count(split.on_gpu.begin(), split.on_gpu.end(), true), 5);
}

TEST(Split, MovesTheOneItemThatHelpsMost) {
  const Split split = split_by_difference(std::vector<ItemCost>{{100, 1}, {90, 1}});
  EXPECT_THAT(split.on_gpu, ElementsAre(true, true));
  EXPECT_EQ(split.makespan, 2);
}

TEST(Split, GivesASlowDeviceNothingThatAFastOneFinishesSooner) {
  EXPECT_THAT(deal_rows(equal_rows(10, {1, 11}, 8)), ElementsAre(10, 10));
  EXPECT_THAT(deal_rows(equal_rows(10, {1, 6}, 4)), ElementsAre(6, 10));
  EXPECT_THAT(deal_rows(equal_rows(10, {1, 20, 1}, 0)), ElementsAre(10, 10, 10));
}

TEST(Split, CountsTheTransfersAtABorder) {
  RowCosts costs = equal_rows(10, {1, 8}, 1);
  EXPECT_THAT(deal_rows(costs), ElementsAre(9, 10));
  costs.border_seconds = 1.5;
  EXPECT_THAT(deal_rows(costs), ElementsAre(10, 10));
}

TEST(Split, KeepsWithinEachGpusMemory) {
  RowCosts costs = equal_rows(12, {1, 3, 1}, 0);
  EXPECT_THAT(deal_rows(costs), ElementsAre(9, 12, 12));
  costs.devices[0].capacity_bytes = 5000;
  EXPECT_THAT(deal_rows(costs), ElementsAre(5, 12, 12));
}

TEST(Split, IsAsGoodAsTryingEveryContiguousDeal) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    const int rows = dice.between(1, 14);
    const RowCosts costs =
        equal_rows(rows, {dice.real(1, 4), dice.real(1, 4), dice.real(1, 20)}, dice.between(0, 4));
    double best = HUGE_VAL;
    for (int first = 0; first <= rows; ++first) {
      for (int second = first; second <= rows; ++second) {
        best = std::min(best, step_seconds(costs, {first, second, rows}));
      }
    }
    EXPECT_NEAR(step_seconds(costs, deal_rows(costs)), best, 1e-6) << seed;
  }
}

TEST(Split, ChangesSharesOnlyIfTheGainExceedsTheMove) {
  const RowCosts throttled = equal_rows(12, {2e-3, 1e-3, 1}, 0);  // moving two rows takes 2 s
  EXPECT_THAT(better_shares(throttled, {6, 12, 12}, 1000),
              testing::Optional(ElementsAre(4, 12, 12)));
  EXPECT_EQ(better_shares(throttled, {6, 12, 12}, 100), std::nullopt);
  EXPECT_EQ(better_shares(throttled, {4, 12, 12}, 1000000), std::nullopt);
}

std::vector<int> processors_of(const Owners& owners, const Partition& partition) {
  std::vector<int> processors(partition.count());
  for (std::size_t block = 0; block < processors.size(); ++block)
    processors[block] = owners.of(block);
  return processors;
}

TEST(Owners, HoldContiguousRegions) {
  const Partition partition({50, 10, 8}, {.block_size = {10, 5}});
  const Owners owners(partition, {.shares = {0, {1, 2, 5}}}, /*cpus=*/3, /*gpus=*/2);
  EXPECT_THAT(processors_of(owners, partition), ElementsAre(0, 0, 1, 1, 2, 2, 3, 3, 4, 4));
  EXPECT_TRUE(owners.is_at_border(4));
  EXPECT_FALSE(owners.is_at_border(6));
}

TEST(Owners, FollowAThrottledGpuAndItsRecovery) {
  const Ownership planned{{0, {3, 6, 6}}, equal_rows(6, {0.01, 0.01, 1}, 0)};
  const Partition partition({60, 10, 8}, {.block_size = {10, 10}});
  Owners owners(partition, planned, /*cpus=*/0, /*gpus=*/2);
  std::vector<Activity::Tally> tallies(2);
  const auto take_ten_steps = [&](double first_gpus_slowness) {
    for (const int processor : processors_of(owners, partition)) {
      tallies[processor].busy_seconds += 10 * 0.01 * (processor == 0 ? first_gpus_slowness : 1);
      tallies[processor].columns += std::int64_t{10} * 2 * 100;
    }
    owners.review(tallies, 2, 10'000);
    return processors_of(owners, partition);
  };
  EXPECT_THAT(take_ten_steps(1.03), ElementsAre(0, 0, 0, 1, 1, 1));
  EXPECT_THAT(take_ten_steps(2), ElementsAre(0, 0, 1, 1, 1, 1));
  EXPECT_THAT(take_ten_steps(1), ElementsAre(0, 0, 0, 1, 1, 1));
  EXPECT_EQ(owners.rebalances(), 2);
}

}  // namespace
}  // namespace starquake::test
