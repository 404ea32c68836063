#include <cmath>

#include "codelets/equations/synthetic.hpp"
#include "solver/solve.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/places.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

using testing::HasSubstr;

TEST(Simulation, SubmitsABoundedNumberOfTasks) {
  const Scenario scenario = synthetic_scenario({64, 64, 64}, 0, 150);
  Lab lab(1, 0);
  int most = 0;
  lab.start(scenario, {{32, 32}})->advance(scenario.steps, [&](const Progress&) {
    most = std::max(most, starpu_task_nsubmitted());
  });
  constexpr int kTasksPerStep = 2 * 4;
  EXPECT_LE(most, 7 * kTasksPerStep);
  EXPECT_GT(most, kTasksPerStep) << "there must be no barrier between steps";
}

TEST(Simulation, CountsOneTaskPerBlockPhaseAndStep) {
  const Scenario scenario = synthetic_scenario({10, 10, 8}, 0, 5);
  Lab lab(2, 0);
  auto counts = lab.run(scenario, {{4, 7}, /*halo_tasks=*/true})->take_task_counts();
  EXPECT_EQ(counts["velocity"].cpu, 6 * 5);
  EXPECT_EQ(counts["stress"].cpu, 6 * 5);
  EXPECT_EQ(counts["halo"].cpu, 2 * 6 * 5);
}

/// Whatever the planner chooses, no task may store stresses, and no memory may be set aside for
/// them.
void expect_step_stays_on_the_chip(int gpus) {
  for (const auto& [variant, bytes] : {std::pair{"elastic", 38}, {"viscoelastic", 75}}) {
    const RunSetup large =
        set_up_here(synthetic_scenario({384, 384, 256}, 0, 9, variant), {.gpus = gpus});
    EXPECT_LT(large.plan.predicted.memory_bytes / large.points, bytes);

    const Scenario scenario = synthetic_scenario({96, 96, 64}, 4, 3, variant);
    const double cap = 14 << 20;
    for (Options request : {Options{}, Options{.scheduler = "dmda"},
                            Options{.block_size = std::array{30, 40}}, Options{.halo_tasks = true},
                            gpus > 0 ? Options{.gpu_memory = cap} : Options{.host_memory = cap}}) {
      request.gpus = gpus;
      const auto tasks = solve(scenario, set_up_here(scenario, request)).tasks;
      EXPECT_FALSE(tasks.contains("stress") || tasks.contains("velocity"));
      ASSERT_TRUE(tasks.contains("velocity_fused"));
      EXPECT_GT(gpus > 0 ? tasks.at("velocity_fused").cuda : tasks.at("velocity_fused").cpu, 0);
    }
  }
}

TEST(Simulation, KeepsTheStressesInCacheOnCores) { expect_step_stays_on_the_chip(0); }

TEST(Simulation, KeepsTheStressesOnTheGpusChip) {
  SKIP_WITHOUT_GPU();
  expect_step_stays_on_the_chip(1);
}

TEST(Simulation, SharesOneBlockAmongCoresUnderPeager) {
  if (this_machine().cores < 2) GTEST_SKIP() << "one core";
  const Scenario scenario = synthetic_scenario({64, 64, 64}, 0, 1);
  Lab lab(2, 0, "peager");
  lab.run(scenario);
  for (const Usage::Worker& worker : lab.take_usage().workers)
    EXPECT_GT(worker.busy_seconds, 0) << worker.name;
}

void expect_stops_on_a_nan(int cpus, int gpus) {
  Scenario scenario = synthetic_scenario({20, 20, 20}, 0, 500);
  scenario.initial_state = [](Field field, int i, int j, std::span<float> column) {
    if (field == SolidField::vy && i == 17 && j == 3) column[11] = NAN;
  };
  Lab lab(cpus, gpus);
  EXPECT_THAT(error_of<RunError>([&] {
                lab.run(scenario, {{8, 8}});
              }),
              testing::ContainsRegex("at step 32 .* NaN"));
}

TEST(Simulation, StopsOnANanOnCores) { expect_stops_on_a_nan(2, 0); }

TEST(Simulation, StopsOnANanOnTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_stops_on_a_nan(0, 1);
}

TEST(Simulation, StopsWhenAnUnstableStepBlowsUp) {
  Scenario scenario = synthetic_scenario({20, 20, 20}, 0, 5000);
  scenario.time_step *= 1.5;
  EXPECT_THAT(error_of<RunError>([&] { Lab(1, 0).run(scenario); }), HasSubstr("blew up at step"));
}

}  // namespace
}  // namespace starquake::test
