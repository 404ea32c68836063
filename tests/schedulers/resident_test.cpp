#include "scenario/synthetic.hpp"
#include "solver/solve.hpp"
#include "tests/helpers/lab.hpp"

namespace starquake::test {
namespace {

/// A plan for a GPU that is taken to be only as fast as the cores.
RunSetup with_a_slow_gpu(const Scenario& scenario) {
  Rates rates = typical_rates(this_machine().cores, 1);
  rates.gpus[0].updates = {{{1e7, 3e8}}};
  return set_up_here(scenario, {.cpus = 3, .gpus = 1}, rates);
}

TEST(Resident, RunsOnCoresAndTheGpuAndMovesOnlyFaces) {
  SKIP_WITHOUT_GPU();
  const Scenario scenario = wide_earthquake();
  RunSetup setup = with_a_slow_gpu(scenario);
  setup.plan.row_costs.reset();

  const Results results = solve(scenario, setup);

  EXPECT_EQ(answer_of(results), answer_on_one_core(scenario));
  const std::int64_t per_row = scenario.steps * setup.blocks / setup.plan.shares.ends.back();
  for (const char* codelet : {"velocity", "stress"}) {
    EXPECT_GT(results.tasks.at(codelet).cpu, 0);
    EXPECT_GT(results.tasks.at(codelet).cuda, 0);
    EXPECT_EQ(results.tasks.at(codelet).cuda, per_row * setup.plan.shares.rows(0));
  }
  const double faces = scenario.steps * 2.0 * 6 * setup.grid[1] * setup.grid[2] * sizeof(float);
  EXPECT_NEAR(bytes_moved(results.usage, "host", "cuda0") / faces, 1, 0.25);
  EXPECT_NEAR(bytes_moved(results.usage, "cuda0", "host") / faces, 1, 0.25);
}

TEST(Resident, HandsBlocksToAGpuThatProvesFaster) {
  SKIP_WITHOUT_GPU();
  const Scenario scenario = synthetic_scenario({256, 128, 128}, 4, 300);
  const Results results = solve(scenario, with_a_slow_gpu(scenario));
  EXPECT_GT(results.rebalances, 0);
  EXPECT_LT(results.slowness[0], 0.5);
  EXPECT_EQ(answer_of(results), answer_of(solve(scenario, set_up_here(scenario, {.cpus = 0}))));
}

TEST(Resident, LetsAnIdleCoreTakeFromABusyOne) {
  // The first core owns a hundred times the other's points.
  const Scenario scenario = synthetic_scenario({202, 64, 64}, 0, 20);
  RunSetup setup =
      set_up_here(scenario, {.block_size = {{100, 64}}, .cpus = 2, .gpus = 0, .wavefront = 0});
  setup.plan.bands = {{200, 100}, {2, 1}};
  setup.plan.shares.ends = {4};
  const std::vector<Usage::Worker> workers = solve(scenario, setup).usage.workers;
  EXPECT_GT(workers[1].busy_seconds, 0.2 * workers[0].busy_seconds);
}

}  // namespace
}  // namespace starquake::test
