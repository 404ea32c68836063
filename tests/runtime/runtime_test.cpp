#include "runtime/runtime.hpp"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/machine.hpp"
#include "runtime/model_folder.hpp"
#include "runtime/quota.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

TEST(Quota, IsTheTightestOfAGroupAndItsParents) {
  Scratch root;
  root.put("job/memory.max", "1000\n");
  root.put("job/cpu.max", "max 100000\n");
  root.put("job/step/memory.max", "max\n");
  root.put("job/step/cpu.max", "250000 100000\n");
  const Quota quota = read_quota(root.path(), "/job/step");
  EXPECT_EQ(quota.memory_bytes, 1000);
  EXPECT_EQ(quota.cores, 2.5);
}

TEST(Quota, ReadsTheOlderLayout) {
  Scratch root;
  root.put("memory.limit_in_bytes", "4096\n");
  root.put("cpu.cfs_quota_us", "-1\n");
  root.put("cpu.cfs_period_us", "100000\n");
  const Quota quota = read_quota(root.path(), "/");
  EXPECT_EQ(quota.memory_bytes, 4096);
  EXPECT_EQ(quota.cores, std::nullopt);
}

TEST(ModelFolder, StartsFromThisMachinesIntactModels) {
  Scratch cache;
  {
    const ModelFolder first(cache.path(), "here");
    create_directories(first.path() / "codelets");
    for (const char* name : {"whole.here", "cut.here", "whole.other"}) {
      write_file(first.path() / "codelets" / name, "a model");
    }
    first.publish();
  }
  resize_file(cache / "codelets/cut.here", file_size(cache / "codelets/cut.here") - 1);

  const ModelFolder second(cache.path(), "here");

  EXPECT_EQ(read_file(second.path() / "codelets/whole.here"), "a model");
  EXPECT_FALSE(exists(second.path() / "codelets/cut.here"));
  EXPECT_FALSE(exists(second.path() / "codelets/whole.other"));
}

TEST(HostMemory, PutsPagesOnThePreferredNode) {
  constexpr std::size_t kFloats = 1 << 20;
  HostMemory memory(2 * kFloats);
  const float* unplaced = memory.take(kFloats);
  memory.prefer_node(kFloats, 0);
  const float* placed = memory.take(kFloats);
  int mode = 0;
  const auto ask = [&](const float* at) {
    return syscall(SYS_get_mempolicy, &mode, nullptr, 0, at, MPOL_F_ADDR);
  };
  if (ask(unplaced) != 0) GTEST_SKIP() << "no NUMA policies here";
  EXPECT_EQ(mode, MPOL_DEFAULT);
  ask(placed + kFloats - 1);
  EXPECT_EQ(mode, MPOL_PREFERRED);
}

/// A scheduler may start to calibrate a model at any moment. Here the task itself does.
void start_calibrating(void** /*buffers*/, void* model) {
  static_cast<starpu_perfmodel*>(model)->benchmarking = 1;
}

TEST(Runtime, TimesATaskDuringWhichCalibrationBegins) {
  const Machine machine = detect_machine();
  for (int start = 0; start < 4; ++start) {  // each start of StarPU shifts its clock
    Runtime runtime({.scheduler = "eager", .cpus = 1, .saved_models = false}, machine);
    starpu_codelet& codelet = runtime.codelet("test", "", [](starpu_codelet& fresh) {
      fresh.cpu_funcs[0] = start_calibrating;
      fresh.model->footprint = [](starpu_task*) { return 0U; };
    });
    for (int n = 0; n < 2; ++n) {
      starpu_task* task = starpu_task_create();
      task->cl = &codelet;
      task->cl_arg = codelet.model;
      ASSERT_EQ(starpu_task_submit(task), 0);
    }
    EXPECT_EQ(starpu_task_wait_for_all(), 0);  // on a negative time, StarPU aborts
  }
}

}  // namespace
}  // namespace starquake::test
