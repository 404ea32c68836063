#include "runtime/runtime.hpp"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/binding.hpp"
#include "runtime/bus_model.hpp"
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

TEST(Quota, FollowsAGroupWithColonsInItsName) {
  Scratch root;
  root.put("pod.slice:cri-containerd:1f/memory.max", "1000\n");
  root.put("cpu,cpuacct/a:b/cpu.cfs_quota_us", "300000\n");
  root.put("cpu,cpuacct/a:b/cpu.cfs_period_us", "100000\n");
  const Quota quota = read_quotas(
      root.path(), root.put("cgroup", "4:cpu,cpuacct:/a:b\n0::/pod.slice:cri-containerd:1f\n"));
  EXPECT_EQ(quota.memory_bytes, 1000);
  EXPECT_EQ(quota.cores, 3);
}

TEST(Binding, IsOpenMpisDefaultUnlessTheUserChoseOne) {
  const std::string_view fourth = "OMPI_MCA_orte_bound_at_launch=1";
  EXPECT_EQ(binding_of({fourth}, {"orted"}), Binding::by_default);
  EXPECT_EQ(binding_of({fourth, "OMPI_MCA_rmaps_base_mapping_policy=slot:PE=2"}, {"mpirun"}),
            Binding::kept);
  EXPECT_EQ(binding_of({"SLURM_PROCID=0"}, {"slurmstepd"}), Binding::kept);

  const std::string_view fifth = "PRTE_LAUNCHED=1";
  EXPECT_EQ(binding_of({fifth}, {"prterun", "--map-by", "node", "starquake", "--cpus", "2"}),
            Binding::by_default);
  EXPECT_EQ(binding_of({fifth}, {"/usr/bin/prted"}), Binding::unknown);
  EXPECT_EQ(binding_of({fifth, "PRTE_MCA_hwloc_default_binding_policy=core"}, {"prted"}),
            Binding::kept);
  for (const char* word : {"--bind-to", "-bind-to", "--cpu-list", "core:PE=4", "pe-list=0,2",
                           "rankfile:file=ranks", "hwloc_base_binding_policy"})
    EXPECT_EQ(binding_of({fifth}, {"prterun", word}), Binding::kept) << word;
}

TEST(BusModel, SparesStarPuItsOwnTiming) {
  Scratch folder;
  write_bus_model(folder / "bus", "here", hardware_seen_by_starpu(), {});
  ScopedEnvironment environment;
  environment.set("STARPU_PERF_MODEL_DIR", folder.path().string());
  environment.set("STARPU_HOSTNAME", "here");
  environment.set("STARPU_SILENT", "1");
  skip_hwloc_plugins(environment);
  const auto contents = [&] {
    std::string all;
    for (const auto& file : list_folder(folder / "bus")) all += read_file(file);
    return all;
  };
  const std::string before = contents();
  starpu_conf conf{};
  starpu_conf_init(&conf);
  starpu_conf_noworker(&conf);
  conf.ncpus = 1;
  ASSERT_EQ(starpu_init(&conf), 0);
  starpu_shutdown();
  EXPECT_EQ(contents(), before);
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
