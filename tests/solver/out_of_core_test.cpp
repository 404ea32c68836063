// Runs through a memory that is too small for them.

#include <sys/resource.h>

#include <csignal>

#include "codelets/equations/synthetic.hpp"
#include "solver/solve.hpp"
#include "support/text/sizes.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

void expect_every_scheduler_agrees(Options request) {
  const Scenario scenario = wide_earthquake();
  const Answer expected = answer_on_one_core(scenario);
  for (const std::string_view scheduler : scheduler_names()) {
    request.scheduler = scheduler;
    request.halo_tasks = scheduler.size() % 2 == 0;
    const RunSetup setup = set_up_here(scenario, request);
    ASSERT_TRUE(setup.plan.order.window) << scheduler;
    EXPECT_EQ(answer_of(solve(scenario, setup)), expected) << scheduler;
  }
}

TEST(OutOfCore, EverySchedulerThroughTheDisk) {
  expect_every_scheduler_agrees({.cpus = 2, .gpus = 0, .host_memory = 12 * kMebibyte});
}

TEST(OutOfCore, EverySchedulerThroughTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_every_scheduler_agrees({.gpus = 1, .gpu_memory = 10 * kMebibyte});
  expect_every_scheduler_agrees({.cpus = 2, .gpus = 1, .gpu_memory = 10 * kMebibyte});
}

TEST(OutOfCore, EverySchedulerThroughTheDiskAndTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_every_scheduler_agrees(
      {.cpus = 1, .gpus = 1, .gpu_memory = 10 * kMebibyte, .host_memory = 12 * kMebibyte});
}

/// Twelve steps of a gridded medium, in two passes.
void expect_one_crossing_per_pass(Options request, const char* slow, const char* fast) {
  const Scenario scenario = synthetic_scenario({600, 48, 64}, 0, 12);
  request.block_size = {30, 48};
  request.wavefront = 6;
  const RunSetup setup = set_up_here(scenario, request);
  const Results results = solve(scenario, setup);
  EXPECT_EQ(answer_of(results), answer_on_one_core(scenario));
  const double in = bytes_moved(results.usage, slow, fast);
  EXPECT_NEAR(in / setup.plan.predicted.memory_bytes, 2, 0.1);
  EXPECT_NEAR(bytes_moved(results.usage, fast, slow) / in, 0.65, 0.08) << "the material stays";
  if (request.gpu_memory) {
    EXPECT_LE(results.usage.peak_bytes.at(fast), *request.gpu_memory);
  }
}

TEST(OutOfCore, ABlockComesFromDiskOncePerPass) {
  expect_one_crossing_per_pass({.gpus = 0, .host_memory = 24 * kMebibyte}, "disk", "host");
}

TEST(OutOfCore, ABlockComesToTheGpuOncePerPass) {
  SKIP_WITHOUT_GPU();
  expect_one_crossing_per_pass({.gpus = 1, .gpu_memory = 40 * kMebibyte}, "host", "cuda0");
}

TEST(OutOfCore, TheGpuHoldsWhatTheHostCannot) {
  SKIP_WITHOUT_GPU();
  const Scenario scenario = wide_earthquake();
  const Results results =
      solve(scenario, set_up_here(scenario, {.gpus = 1, .host_memory = 8 * kMebibyte}));
  EXPECT_EQ(answer_of(results), answer_on_one_core(scenario));
  EXPECT_EQ(results.usage.peak_bytes.at("disk"), 0);
}

TEST(OutOfCore, TheGpuEvictsBlocksTooLargeForAWindow) {
  SKIP_WITHOUT_GPU();
  const Scenario scenario = synthetic_scenario({192, 192, 54}, 4, 6);
  const Answer expected = answer_on_one_core(scenario);
  Options request{.gpus = 1, .block_size = {{64, 64}}, .wavefront = 0};
  for (const char* scheduler : {"resident", "dmdar", "ws"}) {
    request.scheduler = scheduler;
    request.cpus = request.scheduler == "resident" ? 0 : 2;
    request.halo_tasks = request.scheduler == "dmdar";
    request.gpu_memory = 56 * kMebibyte;
    request.gpu_memory =
        set_up_here(scenario, request).plan.predicted.gpu_bytes;  // the least that will do
    const RunSetup setup = set_up_here(scenario, request);
    ASSERT_TRUE(setup.plan.order.on_demand);

    const Results results = solve(scenario, setup);

    EXPECT_EQ(answer_of(results), expected) << scheduler;
    EXPECT_LE(results.usage.peak_bytes.at("cuda0"), *request.gpu_memory) << scheduler;
  }
}

TEST(OutOfCore, AGpuThatSharesTheHostsMemoryKeepsToItsPart) {
  SKIP_WITHOUT_GPU();
  const Scenario scenario = wide_earthquake();
  const Answer expected = answer_on_one_core(scenario);
  const double bytes = set_up_here(scenario, {.gpus = 1}).plan.predicted.memory_bytes;
  for (const double times : {3.0, 1.8, 0.9}) {
    Machine board = this_machine();
    board.memory_bytes = board.gpus[0].memory_bytes = times * bytes;
    board.gpus[0].shares_host_memory = true;
    Warnings ignored;
    const RunSetup setup =
        set_up(scenario, board, typical_rates(board.cores, 1), {.gpus = 1}, ignored);

    const Results results = solve(scenario, setup);

    EXPECT_EQ(answer_of(results), expected) << times;
    EXPECT_LE(results.usage.peak_bytes.at("cuda0") + setup.plan.predicted.host_bytes,
              board.memory_bytes)
        << times;
  }
}

TEST(OutOfCore, ADiskThatFailsMidWayIsAnError) {
  const Scenario scenario = wide_earthquake();
  const RunSetup setup = set_up_here(scenario, {.gpus = 0, .host_memory = 12 * kMebibyte});
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  const Observer fill_the_disk = [&](const Progress&) {
    const rlimit small{1 << 20, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  };
  const std::string error = error_of<RunError>([&] { solve(scenario, setup, fill_the_disk); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(error, testing::HasSubstr("cannot use the scratch folder"));
}

}  // namespace
}  // namespace starquake::test
