#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <vector>

#include "codelets/equations/synthetic.hpp"
#include "schedulers/dispatcher.hpp"
#include "schedulers/planner/lanes.hpp"
#include "solver/workload.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;

struct Played {
  std::vector<int> shots;  // by device
  double seconds = 0;
};

/// Shots of one unit of work, on devices whose true rates may differ from the planned.
Played play(const std::vector<Dispatcher::Device>& planned, const std::vector<double>& rates,
            std::size_t shots) {
  std::vector<Dispatcher::Job> jobs;
  while (jobs.size() < shots) jobs.push_back({jobs.size(), 1});
  Dispatcher dispatcher(planned, jobs);
  std::vector<std::map<std::size_t, double>> left(rates.size());  // of each running shot
  Played played{std::vector<int>(rates.size())};
  constexpr double kTick = 1e-3;
  for (std::size_t dealt = 0, ended = 0; ended < shots && played.seconds < 1e3;) {
    for (const auto& [shot, device] : dispatcher.deal(played.seconds)) {
      EXPECT_EQ(shot, dealt++);
      left[device][shot] = 1;
      EXPECT_LE(std::ssize(left[device]), planned[device].slots);
    }
    played.seconds += kTick;
    for (std::size_t device = 0; device < rates.size(); ++device) {
      for (auto& [shot, work] : left[device]) {
        work -= kTick * rates[device] / static_cast<double>(left[device].size());
        if (work > 0) continue;
        dispatcher.finish({shot, device}, played.seconds, true);
        ++played.shots[device];
        ++ended;
      }
      std::erase_if(left[device], [](const auto& entry) { return entry.second <= 0; });
    }
  }
  return played;
}

TEST(Dispatcher, GivesASlowDeviceNoLastShot) {
  EXPECT_THAT(play({{1}, {10}}, {1, 10}, 9).shots, ElementsAre(0, 9));
  EXPECT_THAT(play({{1}, {10}}, {1, 10}, 18).shots, ElementsAre(1, 17));
  EXPECT_THAT(play({{1}, {10, 4}}, {1, 10}, 18).shots, ElementsAre(1, 17));
}

TEST(Dispatcher, SpreadsFewShotsAndLearnsRates) {
  EXPECT_THAT(play({{5, 4}, {5, 4}, {5, 4}}, {5, 5, 5}, 3).shots, ElementsAre(1, 1, 1));
  const Played played = play({{10}, {10}}, {1, 10}, 62);
  EXPECT_THAT(played.shots, ElementsAre(5, 57));
}

TEST(Dispatcher, EndsWithinAShotOfTheBestPossible) {
  Dice dice(8);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<Dispatcher::Device> devices(dice.between(1, 6));
    std::vector<double> rates;
    for (Dispatcher::Device& device : devices)
      device = {rates.emplace_back(dice.real(1, 30)), dice.between(1, 4)};
    const int shots = dice.between(1, 60);
    std::vector<double> ends;  // if each device ran shot after shot
    for (const double rate : rates) {
      for (int n = 1; n <= shots; ++n) ends.push_back(n / rate);
    }
    std::sort(ends.begin(), ends.end());
    EXPECT_LE(play(devices, rates, shots).seconds,
              1.05 * ends[shots - 1] + 1.5 / std::ranges::max(rates));
  }
}

class LanePlans : public testing::Test {
 protected:
  Lanes plan(const std::array<int, 3>& grid, std::size_t shots, int gpus,
             const Options& request = {}, double medium = 1e8) {
    const Machine machine{.cores = 16,
                          .memory_bytes = 64e9,
                          .gpus = std::vector<GpuInfo>(gpus, {.memory_bytes = 16e9})};
    Warnings ignored;
    return plan_lanes({workload_of(synthetic_scenario(grid, 12, 1000)), machine,
                       typical_rates(16, gpus), request},
                      shots, medium, ignored);
  }
};

TEST_F(LanePlans, FillAGpuWithSmallShotsAsFarAsItsMemoryGoes) {
  const auto small = plan({100, 100, 60}, 500, 2);
  ASSERT_EQ(small.lanes.size(), 3);
  EXPECT_EQ(small.lanes[1].slots, 8);
  EXPECT_TRUE(small.lanes[1].builds_on_gpu);
  EXPECT_EQ(small.lanes[2].name, "cpu0-12");
  EXPECT_EQ(small.lanes[2].first_processor, 2);

  EXPECT_EQ(plan({100, 100, 60}, 500, 1, {.gpu_memory = 220e6}).lanes[0].slots, 3);
  EXPECT_EQ(plan({600, 600, 500}, 500, 1).lanes[0].slots, 1);
  // A medium that the GPU cannot hold stays on the host, and one too large for that is not kept.
  EXPECT_FALSE(plan({100, 100, 60}, 500, 1, {}, 20e9).lanes[0].builds_on_gpu);
  EXPECT_TRUE(plan({100, 100, 60}, 500, 1, {}, 20e9).shares_medium);
  EXPECT_FALSE(plan({100, 100, 60}, 500, 1, {}, 40e9).shares_medium);
}

TEST_F(LanePlans, GroupCoresByTheShotsAndTheMemory) {
  EXPECT_EQ(plan({200, 200, 100}, 640, 0).lanes.size(), 16);
  EXPECT_EQ(plan({200, 200, 100}, 2, 0).lanes.size(), 2);
  EXPECT_EQ(plan({200, 200, 100}, 640, 0, {.host_memory = 1.3e9}).lanes.size(), 4);
}

TEST_F(LanePlans, GiveTheWholeMachineToAShotTooLargeForADevice) {
  EXPECT_FALSE(plan({900, 900, 500}, 10, 2).workers);
  EXPECT_FALSE(plan({200, 200, 100}, 10, 0, {.host_memory = 1e8}).workers);
  EXPECT_FALSE(plan({200, 200, 100}, 10, 1, {.scheduler = "dmda"}).workers);
}

}  // namespace
}  // namespace starquake::test
