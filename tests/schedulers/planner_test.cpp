#include "schedulers/planner.hpp"

#include <gmock/gmock.h>

#include "mesh/blocks.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr double kGiB = 1 << 30;

Machine machine_with(int cores, int gpus) {
  return {.cores = cores,
          .cache_bytes = {32 << 10, 1 << 20, 32 << 20},
          .memory_bytes = 256 * kGiB,
          .gpus = std::vector<GpuInfo>(gpus, {"GPU", 16 * kGiB, 80})};
}

Workload cube(int side) {
  return {{side, side, side}, [=](const std::array<int, 2>&) { return 48.0 * side * side * side; }};
}

Plan plan_for(const Workload& workload, const Machine& machine, const Request& request = {}) {
  Warnings ignored;
  return make_plan(workload, machine, request, ignored);
}

TEST(Planner, GivesEveryCoreAnEqualShare) {
  for (const int cores : {1, 2, 6, 16, 64}) {
    const Plan plan = plan_for(cube(480), machine_with(cores, 0));
    EXPECT_EQ(plan.cpus, cores);
    EXPECT_EQ(plan.scheduler, "lws");
    EXPECT_EQ(Partition({480, 480, 480}, plan.block_size).count() % cores, 0) << cores;
  }
}

TEST(Planner, FitsTilesToTheNearestFastCache) {
  Machine machine = machine_with(8, 0);
  machine.cpu = "Intel(R) Xeon(R)";
  EXPECT_EQ(plan_for(cube(128), machine).tile_width, 34);
  machine.cpu = "AMD EPYC";
  EXPECT_EQ(plan_for(cube(128), machine).tile_width, 136);
}

TEST(Planner, StartsNoMoreWorkersThanBlocks) {
  EXPECT_EQ(plan_for(cube(100), machine_with(16, 0), {.block_size = {{50, 50}}}).cpus, 4);
}

TEST(Planner, WidensTilesWithTheCache) {
  Machine larger = machine_with(2, 0);
  larger.cache_bytes[1] *= 2;
  EXPECT_GT(plan_for(cube(100), larger).tile_width,
            plan_for(cube(100), machine_with(2, 0)).tile_width);
}

TEST(Planner, LeavesAGridThatFitsToOneGpu) {
  const Plan plan = plan_for(cube(512), machine_with(16, 2));
  EXPECT_EQ(plan.gpus, 1);
  EXPECT_EQ(plan.cpus, 0);
  EXPECT_EQ(plan.scheduler, "dmdar");
  EXPECT_THAT(plan.block_size, ElementsAre(512, 512));
}

TEST(Planner, TakesMoreGpusAndThenTheCoresAsTheGridGrows) {
  EXPECT_EQ(plan_for(cube(800), machine_with(16, 2)).gpus, 2);
  Warnings warnings;
  const Plan plan = make_plan(cube(1000), machine_with(16, 2), {}, warnings);
  EXPECT_EQ(plan.gpus, 0);
  EXPECT_EQ(plan.cpus, 16);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("more than the GPU memory")));
}

TEST(Planner, FindsABlockTooLargeForTheGpu) {
  const Machine machine = machine_with(16, 1);
  const Plan plan = plan_for(cube(1000), machine, {.block_size = {{500, 1000}}, .gpus = 1});
  EXPECT_THAT(find_shortages({.grid = {1000, 1000, 1000}, .plan = plan, .machine = machine}, {}),
              ElementsAre(HasSubstr("smaller --block-size")));
}

}  // namespace
}  // namespace starquake::test
