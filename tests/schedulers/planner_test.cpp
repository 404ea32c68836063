#include "schedulers/planner/planner.hpp"

#include <numeric>

#include "codelets/equations/synthetic.hpp"
#include "mesh/blocks.hpp"
#include "solver/workload.hpp"
#include "support/text/sizes.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Grid3 = std::array<int, 3>;

constexpr double kGiB = 1 << 30;

/// A machine that exists only as a description. Its cores make 100 million updates per second.
struct Described {
  /// The GPUs' rates are in billions.
  explicit Described(int cores, const std::vector<double>& gpus = {}, double gpu_bytes = 16 * kGiB)
      : machine{.cores = cores,
                .cache_bytes = {32 << 10, 1 << 20, 32 << 20},
                .cores_per_l3 = std::min(cores, 8),
                .memory_bytes = 256 * kGiB,
                .gpus = std::vector<GpuInfo>(gpus.size(), {"GPU", gpu_bytes, 80}),
                .scratch = {"scratch", 4096 * kGiB}},
        rates(typical_rates(cores, gpus.size())) {
    for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu)
      rates.gpus[gpu].updates.samples[0].rate = 1e9 * gpus[gpu];
  }

  [[nodiscard]] Plan plan(const Grid3& grid, const Options& request = {}) const {
    Warnings ignored;
    return make_plan(workload_of(synthetic_scenario(grid, 0, 1000)), machine, rates, request,
                     ignored);
  }

  [[nodiscard]] Warnings shortages(const Grid3& grid, const Options& request) const {
    return find_shortages({.grid = grid, .plan = plan(grid, request), .machine = machine}, {});
  }

  Machine machine;
  Rates rates;
};

/// Each device's share of the grid.
std::vector<double> shares_of(const Plan& plan, const Grid3& grid) {
  const Partition partition(grid, plan.cut);
  const int axis = plan.owners.shares.axis;
  std::vector<double> shares;
  for (int device = 0; device <= plan.runtime.gpus; ++device) {
    const int planes = partition.begin(axis, plan.owners.shares.ends[device]) -
                       partition.begin(axis, plan.owners.shares.begin(device));
    shares.push_back(1.0 * planes / grid[axis]);
  }
  return shares;
}

constexpr Grid3 kCube{480, 480, 480};

TEST(Planner, GivesEveryCoreAnEqualShare) {
  for (const int cores : {1, 2, 6, 16, 64}) {
    const Plan plan = Described(cores).plan(kCube);
    EXPECT_EQ(plan.runtime.cpus, cores);
    EXPECT_EQ(plan.runtime.scheduler, "resident");
    EXPECT_EQ(Partition(kCube, plan.cut).count() % cores, 0) << cores;
    EXPECT_NEAR(1000 * std::pow(480, 3) / plan.predicted.seconds / cores, 1.2e8, 0.7e8) << cores;
  }
}

TEST(Planner, StartsNoMoreWorkersThanBlocksUnlessTheyCanShareOne) {
  EXPECT_EQ(Described(16).plan({100, 100, 100}, {.block_size = {{50, 50}}}).runtime.cpus, 4);
  EXPECT_EQ(Described(16)
                .plan({100, 100, 100}, {.scheduler = "pheft", .block_size = {{50, 50}}})
                .runtime.cpus,
            16);
}

TEST(Planner, TakesSeveralStepsPerPassOverMemoryButNotInCache) {
  Described node(2);
  node.rates.tiles_in_l3 = true;
  EXPECT_GT(node.plan({400, 400, 100}).order.fused_steps, 1);
  EXPECT_EQ(node.plan({32, 32, 32}).order.fused_steps, 1);
}

TEST(Planner, FusesNoMoreStepsThanTheCacheHolds) {
  EXPECT_EQ(Described(2).plan({384, 384, 512}).order.fused_steps, 1);
  EXPECT_LE(Described(2).plan({384, 384, 256}).order.fused_steps, 2);
}

TEST(Planner, FitsTilesToTheCacheThatProvedFaster) {
  Described node(8);
  EXPECT_EQ(node.plan({128, 128, 32}, {.wavefront = 2}).order.tile_width, 121);
  node.rates.tiles_in_l3 = true;
  EXPECT_EQ(node.plan({128, 128, 32}, {.wavefront = 2}).order.tile_width, 485);
}

TEST(Planner, WidensTilesWithTheCache) {
  Described larger(2);
  larger.machine.cache_bytes[1] *= 2;
  EXPECT_GT(larger.plan({100, 100, 100}, {.wavefront = 1}).order.tile_width,
            Described(2).plan({100, 100, 100}, {.wavefront = 1}).order.tile_width);
}

TEST(Planner, LeavesTheCoresOutBesideAFastGpu) {
  const Plan plan = Described(8, {24}).plan(kCube);
  EXPECT_EQ(plan.runtime.gpus, 1);
  EXPECT_EQ(plan.runtime.cpus, 0);
  EXPECT_THAT(plan.cut.block_size, ElementsAre(480, 480));
  EXPECT_EQ(plan.runtime.streams_per_gpu, 1);

  const Plan asked = Described(8, {24}).plan(kCube, {.cpus = 7});
  EXPECT_EQ(asked.runtime.cpus, 7);
  EXPECT_THAT(shares_of(asked, kCube), ElementsAre(1, 0));
}

TEST(Planner, QueuesSeveralStepsOfASmallGridInOneGpuTask) {
  const Described node(8, {24});
  EXPECT_EQ(node.plan(kCube).order.wavefront, 1);
  const Plan small = node.plan({100, 100, 50});
  EXPECT_GE(small.order.wavefront, 16);
  EXPECT_FALSE(small.order.probes_by_column());
}

TEST(Planner, GivesTheCoresSmallerBlocksBesideASlowGpu) {
  const Described desktop(16, {3});
  const Plan plan = desktop.plan(kCube);
  EXPECT_EQ(plan.runtime.cpus, 15);
  EXPECT_NEAR(shares_of(plan, kCube)[1], 0.25, 0.08);
  const Partition partition(kCube, plan.cut);
  EXPECT_GE(plan.owners.shares.rows(1) * partition.count(1), 15);
  EXPECT_LT(plan.cut.bands.back().thickness, plan.cut.bands.front().thickness);
  EXPECT_LT(plan.predicted.seconds, 0.85 * desktop.plan(kCube, {.cpus = 0}).predicted.seconds);
  EXPECT_LT(plan.predicted.seconds, desktop.plan(kCube, {.gpus = 0}).predicted.seconds);
}

TEST(Planner, GivesEqualGpusEqualShares) {
  constexpr Grid3 kGrid{2048, 512, 256};
  for (int gpus = 2; gpus <= 8; ++gpus) {
    const Described server(16, std::vector(gpus, 10.0));
    const Plan plan = server.plan(kGrid, {.cpus = 0, .gpus = gpus});
    for (int gpu = 0; gpu < gpus; ++gpu)
      EXPECT_NEAR(shares_of(plan, kGrid)[gpu] * gpus, 1, 0.02) << gpus;
    EXPECT_LT(plan.predicted.seconds * gpus,
              1.4 * server.plan(kGrid, {.cpus = 0, .gpus = 1}).predicted.seconds)
        << gpus;
    EXPECT_GE(server.plan(kGrid).runtime.gpus, gpus - 1);
  }
}

TEST(Planner, GivesUnequalGpusSharesByTheirRates) {
  constexpr Grid3 kGrid{2048, 512, 256};
  for (const std::vector<double>& rates :
       std::vector<std::vector<double>>{{20, 5}, {8, 16, 4}, {12, 12, 6, 6, 9, 3, 3, 9}}) {
    const Plan plan = Described(16, rates).plan(kGrid, {.cpus = 0, .gpus = rates.size()});
    const double all = std::accumulate(rates.begin(), rates.end(), 0.0);
    for (std::size_t gpu = 0; gpu < rates.size(); ++gpu) {
      EXPECT_NEAR(shares_of(plan, kGrid)[gpu], rates[gpu] / all, 0.02) << gpu;
    }
  }
}

TEST(Planner, GivesAFastGpuNoMoreThanItHolds) {
  Described server(16, {20, 10});
  server.machine.gpus[0].memory_bytes = 2 * kGiB;
  const Plan plan = server.plan(kCube, {.cpus = 0, .gpus = 2});
  EXPECT_FALSE(plan.order.window);
  EXPECT_THAT(shares_of(plan, kCube)[0] * plan.predicted.memory_bytes,
              testing::AllOf(testing::Gt(1.5 * kGiB), testing::Le(1.8 * kGiB)));
}

TEST(Planner, UsesOneOfSeveralGpusForASmallGrid) {
  EXPECT_EQ(Described(16, {20, 20, 20, 20}).plan({100, 100, 50}).runtime.gpus, 1);
}

TEST(Planner, StreamsAGridThatOutgrowsTheGpu) {
  const Described small(16, {20});
  const Described large(16, {20}, 400 * kGiB);
  for (const Grid3& grid : {Grid3{4096, 512, 512}, Grid3{2500, 2500, 400}}) {
    const Plan plan = small.plan(grid);
    ASSERT_TRUE(plan.order.window);
    EXPECT_EQ(plan.runtime.gpus, 1);
    EXPECT_GE(plan.order.wavefront, 30);
    EXPECT_LE(plan.predicted.gpu_bytes, 0.9 * 16 * kGiB);
    EXPECT_EQ(plan.runtime.scratch_bytes, 0);
    EXPECT_LT(plan.predicted.seconds, 2.5 * large.plan(grid).predicted.seconds);
  }
}

TEST(Planner, StreamsThroughSeveralGpusSideBySide) {
  constexpr Grid3 kGrid{8192, 1200, 256};
  const Plan plan = Described(16, {20, 10}).plan(kGrid);
  ASSERT_TRUE(plan.order.window);
  EXPECT_EQ(plan.owners.shares.axis, 1);
  EXPECT_NEAR(shares_of(plan, kGrid)[0], 2.0 / 3, 0.1);
}

TEST(Planner, StreamsFromDiskWhatOutgrowsTheHost) {
  constexpr Grid3 kGrid{4096, 4096, 512};
  for (const Described& node : {Described(16), Described(16, {20})}) {
    const Plan plan = node.plan(kGrid);
    EXPECT_TRUE(plan.order.window);
    EXPECT_LT(plan.predicted.host_bytes, 256 * kGiB);
    EXPECT_GT(plan.runtime.scratch_bytes, 288 * kGiB);
    EXPECT_THAT(node.shortages(kGrid, {}), ElementsAre());
  }
  Described cramped(16);
  cramped.machine.scratch.free_bytes = kGiB;
  EXPECT_THAT(cramped.shortages(kGrid, {}), ElementsAre(HasSubstr("1 GiB free in the scratch")));
}

TEST(Planner, NeedsNoDiskIfTheGpuHoldsWhatTheHostCannot) {
  const Plan plan = Described(16, {20}).plan(kCube, {.host_memory = kGiB});
  EXPECT_FALSE(plan.order.window);
  EXPECT_EQ(plan.runtime.scratch_bytes, 0);
  EXPECT_LE(plan.predicted.host_bytes, kGiB);
}

TEST(Planner, RefusesASmallCapWithTheLeastThatWouldDo) {
  const Described node(4, {20});
  for (const auto cap : {&Options::gpu_memory, &Options::host_memory}) {
    for (Options request :
         std::vector<Options>{{.gpus = 1},
                              {.gpus = 1, .block_size = {{40, 60}}, .wavefront = 12},
                              {},
                              {.gpus = 0}}) {
      if (cap == &Options::gpu_memory && request.gpus == 0) continue;
      const auto refusal = [&](double mebibytes) {
        request.*cap = mebibytes * kMebibyte;
        return error_of([&] { static_cast<void>(node.plan(kCube, request)); });
      };
      const std::string message = refusal(0.5);
      ASSERT_THAT(message, HasSubstr("the least that would do"));
      const double least = std::stod(message.substr(message.rfind("memory ") + 7));
      EXPECT_EQ(refusal(least), "") << message;
      EXPECT_NE(refusal(least - 1), "") << message;
    }
  }
}

TEST(Planner, FindsABlockTooLargeForTheGpu) {
  EXPECT_THAT(
      Described(16, {20}).shortages({1000, 1000, 1000}, {.gpus = 1, .block_size = {{500, 1000}}}),
      ElementsAre(HasSubstr("smaller --block-size")));
}

TEST(Planner, LeavesBlocksTooLargeForAWindowToStarPu) {
  const Described machine(8, {20});
  const auto plan = [&](double cap) {
    return machine.plan({768, 768, 54},
                        {.gpus = 1, .block_size = {{256, 256}}, .gpu_memory = cap * kMebibyte});
  };
  EXPECT_TRUE(plan(350).order.on_demand);
  EXPECT_FALSE(plan(2000).order.is_out_of_core());
  EXPECT_THAT(error_of([&] { return plan(200); }),
              testing::ContainsRegex("least .* --gpu-memory 2..M"));
  EXPECT_TRUE(machine
                  .plan({768, 768, 54},
                        {.gpus = 1, .block_size = {{64, 64}}, .gpu_memory = 600 * kMebibyte})
                  .order.window);
}

TEST(Planner, CountsAMemoryThatTheGpuSharesOnce) {
  Described jetson(6, {0.8}, 8 * kGiB);
  jetson.machine.memory_bytes = 8 * kGiB;
  const Grid3 large{1360, 512, 200};  // 4.7 GiB, which fits in either but not in both at once
  EXPECT_FALSE(jetson.plan(large, {.gpus = 1}).runtime.host_block_bytes);
  jetson.machine.gpus[0].shares_host_memory = true;

  for (const int nx : {64, 512, 700, 800, 1024, 1400, 1900, 8192}) {
    const Plan plan = jetson.plan({nx, 512, 200}, {.gpus = 1});
    const double host =
        std::max(plan.predicted.host_bytes, plan.runtime.host_block_bytes.value_or(0));
    EXPECT_LE(plan.predicted.gpu_bytes, plan.runtime.gpu_block_bytes.value());
    EXPECT_LE(host + *plan.runtime.gpu_block_bytes, 0.9001 * 8 * kGiB) << nx;
    EXPECT_EQ(plan.runtime.scratch_bytes > 0, nx >= 1900) << nx;
  }
  EXPECT_FALSE(jetson.plan({512, 512, 200}).runtime.host_block_bytes);
  const Plan plan = jetson.plan(large);
  EXPECT_EQ(plan.runtime.gpus, 1);
  EXPECT_FALSE(plan.order.window);
  EXPECT_EQ(jetson.plan(large, {.gpus = 0}).ram_bytes(),
            jetson.plan(large, {.gpus = 0}).predicted.memory_bytes);
}

}  // namespace
}  // namespace starquake::test
