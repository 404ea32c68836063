// Which GPUs a plan may count on, and for how much.

#include "codelets/usable_gpus.hpp"

#include <gmock/gmock.h>

#include "codelets/equations/synthetic.hpp"
#include "solver/solve.hpp"
#include "support/text/sizes.hpp"
#include "tests/helpers/lab.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr double kGiB = 1024 * kMebibyte;

/// Cards of 80 GiB with so much free. One with a negative amount cannot run the kernels.
struct Server {
  Server(const std::vector<double>& free, std::optional<int> wanted) {
    for (int device = 0; device < std::ssize(free); ++device)
      machine.gpus.push_back({.name = "Card", .memory_bytes = 80 * kGiB, .device = device});
    keep_usable_gpus(machine, wanted, [&](GpuInfo& gpu, bool) -> std::optional<std::string> {
      opened.push_back(gpu.device);
      if (free[gpu.device] < 0) return "it is too old";
      gpu.free_bytes = free[gpu.device];
      return std::nullopt;
    });
  }

  Plan plan(const Options& request) {
    return set_up(synthetic_scenario({512, 512, 512}, 0, 100), machine, typical_rates(8, 3),
                  request, warnings)
        .plan;
  }

  Machine machine{.cores = 8, .memory_bytes = 100 * kGiB};
  std::vector<int> opened;
  Warnings warnings;
};

TEST(UsableGpus, NoMoreAreOpenedThanAreWanted) {
  EXPECT_THAT(Server({kGiB, kGiB, kGiB}, 0).opened, ElementsAre());
  EXPECT_THAT(Server({kGiB, kGiB, kGiB}, std::nullopt).opened, ElementsAre(0, 1, 2));
  const Server server({0.1 * kGiB, kGiB, kGiB}, 1);
  EXPECT_THAT(server.opened, ElementsAre(0, 1));
  EXPECT_EQ(server.machine.gpus.at(0).device, 1);
}

TEST(UsableGpus, TheCoresTakeOverFromFullAndUnsupportedOnes) {
  Server server({-1, 0.1 * kGiB}, std::nullopt);
  EXPECT_EQ(server.plan({}).runtime.gpus, 0);
  EXPECT_THAT(server.warnings, ElementsAre("GPU 0, Card, is left out: it is too old.",
                                           HasSubstr("GPU 1, Card, is left out: only 102 MiB")));
  EXPECT_THAT(server.machine.why_no_gpu, HasSubstr("too old"));
}

TEST(UsableGpus, ThePlanKeepsWithinWhatIsFree) {
  EXPECT_FALSE(Server({79 * kGiB}, 1).plan({.gpus = 1}).order.is_out_of_core());
  const Plan plan = Server({2 * kGiB}, 1).plan({.gpus = 1});
  EXPECT_TRUE(plan.order.is_out_of_core());
  EXPECT_LE(plan.predicted.gpu_bytes, 1.75 * kGiB);
}

TEST(UsableGpus, ARealOneTellsItsFreeMemory) {
  SKIP_WITHOUT_GPU();
  GpuInfo gpu = this_machine().gpus[0];
  ASSERT_EQ(open_gpu(gpu, /*keeps_open=*/true), std::nullopt);
  EXPECT_EQ(gpu.free_bytes > 0 && gpu.free_bytes < gpu.memory_bytes, !gpu.shares_host_memory);
}

}  // namespace
}  // namespace starquake::test
