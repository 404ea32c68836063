#include "schedulers/resident.hpp"

#include <cmath>
#include <condition_variable>
#include <set>

#include "codelets/equations/synthetic.hpp"
#include "schedulers/owners.hpp"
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
  setup.plan.owners.row_costs.reset();

  const Results results = solve(scenario, setup);

  EXPECT_EQ(answer_of(results), answer_on_one_core(scenario));
  const std::int64_t per_row = scenario.steps * setup.blocks / setup.plan.owners.shares.ends.back();
  EXPECT_GT(results.tasks.at("velocity_fused").cpu, 0);
  EXPECT_GT(results.tasks.at("velocity_fused").cuda, 0);
  EXPECT_EQ(results.tasks.at("velocity_fused").cuda, per_row * setup.plan.owners.shares.rows(0));
  const double faces = scenario.steps * 3.0 * 3 * setup.grid[1] * setup.grid[2] * sizeof(float);
  EXPECT_NEAR(bytes_moved(results.usage, "host", "cuda0") / faces, 1, 0.25);
  EXPECT_NEAR(bytes_moved(results.usage, "cuda0", "host") / faces, 1, 0.25);
}

TEST(Resident, KeepsTheAnswerWhenItMayDealTheBlocksAgain) {
  SKIP_WITHOUT_GPU();
  const Scenario scenario = synthetic_scenario({256, 128, 128}, 4, 300);
  EXPECT_EQ(answer_of(solve(scenario, with_a_slow_gpu(scenario))),
            answer_of(solve(scenario, set_up_here(scenario, {.cpus = 0}))));
}

TEST(Resident, HandsBlocksToAGpuThatProvesFaster) {
  constexpr int kSteps = 100;
  Machine machine{.cores = 4, .memory_bytes = 1e11, .gpus = {{.memory_bytes = 1e10}}};
  Rates rates = typical_rates(machine.cores, 1);
  rates.gpus[0].updates = {{{1e7, 3e8}}};
  Warnings ignored;
  const RunSetup setup = set_up(synthetic_scenario({256, 128, 128}, 4, 10'000), machine, rates,
                                {.cpus = 3, .gpus = 1}, ignored);
  const Plan& plan = setup.plan;
  const Partition partition(setup.grid, plan.cut);
  const auto blocks_on_gpu = [&](double gpu_slowness, int rebalances) {
    std::vector<Activity::Tally> tallies(4);
    for (const int device : {0, 1}) {
      for (int row = plan.owners.shares.begin(device); row < plan.owners.shares.ends[device];
           ++row) {
        tallies[device].columns +=
            std::llround(kSteps * 2 * plan.owners.row_costs->rows[row].columns);
        tallies[device].busy_seconds += kSteps *
                                        plan.owners.row_costs->devices[device].seconds[row] *
                                        (device == 0 ? gpu_slowness : 1);
      }
    }
    Owners owners(partition, plan.owners, plan.runtime.cpus, plan.runtime.gpus, plan.strip_rows());
    owners.review(tallies, /*phases=*/2, setup.steps - kSteps);
    EXPECT_NEAR(owners.slowness()[0], gpu_slowness, 1e-9);
    EXPECT_EQ(owners.rebalances(), rebalances);
    int count = 0;
    for (std::int64_t block = 0; block < partition.count(); ++block)
      count += owners.of(block) == 0 ? 1 : 0;
    return count;
  };
  EXPECT_GT(blocks_on_gpu(0.1, 1), blocks_on_gpu(1, 0));
}

/// Neither of two tasks ends before both have begun, unless the test has failed.
struct Meeting {
  std::mutex mutex;
  std::condition_variable changed;
  std::set<int> workers;

  static void attend(void** /*buffers*/, void* self) {
    auto& meeting = *static_cast<Meeting*>(self);
    std::unique_lock lock(meeting.mutex);
    meeting.workers.insert(starpu_worker_get_id());
    meeting.changed.notify_all();
    meeting.changed.wait_for(lock, std::chrono::minutes(1),
                             [&] { return meeting.workers.size() == 2; });
  }
};

TEST(Resident, LetsAnIdleCoreTakeFromABusyOne) {
  const RuntimeSettings settings{.scheduler = "resident", .cpus = 2, .saved_models = false};
  Meeting meeting;
  std::atomic<int> owner = 0;
  Runtime runtime(settings, this_machine(), custom_policy(settings));
  starpu_codelet& codelet = runtime.codelet("meeting", "", [](starpu_codelet& fresh) {
    fresh.cpu_funcs[0] = Meeting::attend;
    fresh.model = nullptr;
  });
  for (int n = 0; n < 2; ++n) {
    starpu_task* task = starpu_task_create();
    task->cl = &codelet;
    task->cl_arg = &meeting;
    task->sched_data = &owner;
    ASSERT_EQ(starpu_task_submit(task), 0);
  }
  starpu_task_wait_for_all();
  EXPECT_EQ(meeting.workers, (std::set{0, 1}));
}

}  // namespace
}  // namespace starquake::test
