#include "solver/solve.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

#include "codelets/equations/registry.hpp"
#include "energy/metering.hpp"
#include "schedulers/planner/joint_plan.hpp"
#include "solver/joint_results.hpp"
#include "solver/workload.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// Runs a throwaway copy, so that the real one starts from the same state as without it.
void calibrate(Runtime& runtime, Scenario scenario, const RunSetup& setup,
               const Observer& observer) {
  scenario.steps = std::ranges::max(runtime.ranks().all_gather(calibration_steps(setup.plan)));
  Simulation simulation(runtime, scenario, setup);
  runtime.ranks().guard([&] { simulation.advance(scenario.steps, observer); });
}

std::vector<Region> regions_of(const RunSetup& setup, const Partition& partition) {
  const Plan& plan = setup.plan;
  const Shares& shares = plan.owners.shares;
  std::vector<Region> regions;
  for (int device = 0; device <= plan.runtime.gpus; ++device) {
    if (shares.rows(device) == 0) continue;
    regions.push_back(
        {device < plan.runtime.gpus ? "cuda" + std::to_string(device) : "cpu",
         setup.columns(shares.axis, partition.begin(shares.axis, shares.begin(device))),
         setup.columns(shares.axis, partition.begin(shares.axis, shares.ends[device]))});
  }
  return regions;
}

TraceKey key_of(const Runtime& runtime, const RunSetup& setup) {
  const Partition partition(setup.grid, setup.plan.cut);
  TraceKey key = runtime.names();
  for (int axis = 0; axis < 2; ++axis) {
    for (int row = 0; row <= partition.all_rows(axis); ++row) {
      key.edges[axis].push_back(
          setup.columns(axis, partition.begin(axis, row - partition.global_row(axis, 0))));
    }
  }
  return key;
}

/// Tells each rank what all do.
void add_shares(RunSetup& setup, const Partition& partition, const Ranks& ranks) {
  Plan& plan = setup.plan;
  const Block own = partition.territory().refined(setup.widest_ratio);
  setup.ranks =
      ranks.all_gather(RankShare{.machine = setup.machine,
                                 .node = ranks.node_of(ranks.rank()),
                                 .begin = own.begin,
                                 .end = {own.begin[0] + own.size[0], own.begin[1] + own.size[1]},
                                 .block_size = setup.columns(plan.cut.block_size),
                                 .blocks = setup.blocks,
                                 .cpus = plan.runtime.cpus,
                                 .gpus = plan.runtime.gpus,
                                 .out_of_core = plan.order.is_out_of_core(),
                                 .memory_bytes = plan.predicted.memory_bytes,
                                 .predicted_seconds = plan.predicted.seconds});
  setup.blocks = 0;
  plan.predicted.memory_bytes = 0;
  for (const RankShare& share : setup.ranks) {
    setup.blocks += share.blocks;
    plan.predicted.memory_bytes += share.memory_bytes;
    plan.predicted.seconds = std::max(plan.predicted.seconds, share.predicted_seconds);
  }
}

Results time_loop(Runtime& runtime, Simulation& simulation, const Scenario& scenario,
                  const RunSetup& setup, const Observer& observer, const Keeping* keeping) {
  const int warm_up_steps = keeping != nullptr ? 0 : simulation.steps_done();
  simulation.take_task_counts();
  runtime.take_usage();
  const Meters meters = find_meters(setup.machine, runtime.gpus_in_use());
  runtime.record(true);
  runtime.ranks().wait_for_all();
  Metering metering(meters);
  const auto start = std::chrono::steady_clock::now();
  double checkpoint_seconds = 0;
  if (keeping != nullptr) {
    checkpoint_seconds = advance_with_checkpoints(simulation, scenario, observer, *keeping);
  } else {
    simulation.advance(scenario.steps, [&](const Progress& progress) {
      if (observer) observer({progress.steps_done - warm_up_steps, progress.peak});
    });
  }
  runtime.ranks().wait_for_all();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  runtime.record(false);

  Results results{.seconds = elapsed.count(),
                  .checkpoint_seconds = checkpoint_seconds,
                  .energy = metering.finish(elapsed.count()),
                  .tasks = simulation.take_task_counts(),
                  .usage = runtime.take_usage(),
                  .trace_key = key_of(runtime, setup),
                  .rebalances = simulation.owners().rebalances(),
                  .slowness = simulation.owners().slowness(),
                  .checksum = simulation.checksum(),
                  .seismograms = simulation.seismograms(),
                  .peak_motion = simulation.peak_motion()};
  results.usage.peak_bytes["host"] = peak_resident_bytes();  // the checksum counts too
  return results;
}

/// Whether the host can spare the memory for a copy of the medium beside that in the blocks.
bool has_room_for_medium(const Scenario& scenario, const RunSetup& setup) {
  const double bytes = SharedMedium::bytes_for(scenario);
  const double room =
      std::min(setup.plan.host_memory.value_or(HUGE_VAL), setup.machine.memory_bytes / 2);
  return bytes > 0 && !setup.plan.runtime.host_block_bytes &&
         setup.plan.ram_bytes() + bytes <= room;
}

}  // namespace

int calibration_steps(const Plan& plan) {
  constexpr int kStepsPerKind = 12;  // StarPU trusts a model after ten measurements
  return kStepsPerKind * (plan.runtime.gpus + std::min(plan.runtime.cpus, 1));
}

Tracing tracing_for(const RunSetup& setup, const std::string& folder, std::size_t runs) {
  constexpr double kTaskBytes = 4 << 10;
  constexpr double kLeast = 64 * kMebibyte;
  const Plan& plan = setup.plan;
  const double tasks = static_cast<double>(runs) * setup.steps * setup.turns *
                       static_cast<double>(Partition(setup.grid, plan.cut).count()) *
                       (plan.order.halo_tasks ? 2 : 1) * (plan.order.window ? 4 : 1);
  const double spare = setup.spare_host_bytes();
  return {folder, std::max(kLeast, std::min({tasks * kTaskBytes, spare / 4, 1024 * kMebibyte}))};
}

RunSetup set_up(const Scenario& scenario, const Machine& machine, const Rates& rates,
                Options request, Warnings& warnings, const Ranks& ranks) {
  // All ranks must have the same phases.
  if (std::ranges::max(ranks.all_gather(int{request.wavefront == 0})) > 0) request.wavefront = 0;
  return set_up(scenario, {workload_of(scenario, request), machine, rates, request}, warnings,
                ranks);
}

RunSetup set_up(const Scenario& scenario, const Problem& problem, Warnings& warnings,
                const Ranks& ranks) {
  const auto& [workload, machine, rates, request, in_windows] = problem;
  const Plan plan = ranks.is_alone() ? make_plan(workload, machine, rates, request, warnings)
                                     : make_joint_plan(problem, ranks, warnings);
  const Partition partition(workload.grid, plan.cut);
  RunSetup setup{
      .grid = workload.grid,
      .widest_ratio = workload.widest_ratio,
      .points = scenario.zoning.points(scenario.domain, scenario.boundaries),
      .blocks = partition.count(),
      .steps = scenario.steps,
      .time_step = scenario.time_step,
      .turns = workload.turns,
      .operations_per_update = workload.operations,
      .is_like_calibration = scenario.physics == &default_physics() && scenario.zoning.count() == 1,
      .plan = plan,
      .machine = machine};
  setup.regions = regions_of(setup, partition);
  if (!ranks.is_alone()) add_shares(setup, partition, ranks);
  return setup;
}

Results solve(const Scenario& scenario, const RunSetup& setup, const Observer& observer,
              int warm_up_steps, const Keeping* keeping, const Ranks& ranks, Engine* engine,
              SnapshotFile* snapshots) {
  // Until the time loop starts, the observer may stop the run but sees no progress.
  const Observer waiting = [&](const Progress&) {
    if (observer) observer({});
  };
  Engine own;
  if (engine == nullptr) engine = &own;
  Results results;
  {
    const Engine::Lease runtime = engine->lease(setup.plan.runtime, setup.machine, ranks);
    const SharedMedium* medium = engine->medium(
        scenario, engine->would_keep_medium(scenario) && has_room_for_medium(scenario, setup));
    if (std::ranges::max(
            ranks.all_gather(int{setup.plan.calibrate && !setup.plan.runtime.is_resident()})) > 0)
      calibrate(*runtime, scenario, setup, waiting);
    Simulation simulation(*runtime, scenario, setup,
                          keeping != nullptr ? keeping->folder.snapshots() : snapshots,
                          keeping != nullptr ? keeping->folder.resumed() : nullptr, medium);
    ranks.guard([&] {
      simulation.advance(warm_up_steps, waiting);
      results = time_loop(*runtime, simulation, scenario, setup, observer, keeping);
    });
  }
  gather_results(results, setup.machine, ranks);  // by when every rank has written its trace
  return results;
}

Results solve_among_others(Runtime& runtime, const Scenario& scenario, const RunSetup& setup,
                           const Observer& observer, SnapshotFile* snapshots,
                           const SharedMedium* medium, bool with_checksum) {
  Simulation simulation(runtime, scenario, setup, snapshots, nullptr, medium);
  const auto start = std::chrono::steady_clock::now();
  simulation.advance(scenario.steps, observer);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {.seconds = elapsed.count(),
          .energy = {.note = "Shots run side by side, so only the whole survey is measured."},
          .tasks = simulation.take_task_counts(),
          .checksum = with_checksum ? simulation.checksum() : 0,
          .seismograms = simulation.seismograms(),
          .peak_motion = simulation.peak_motion()};
}

}  // namespace starquake
