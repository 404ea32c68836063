// Checkpoints and snapshots, through any blocks, devices and memories.

#include "solver/checkpoint_pace.hpp"
#include "solver/solve.hpp"
#include "support/text/sizes.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/places.hpp"
#include "tests/helpers/terrains.hpp"

namespace starquake::test {
namespace {

using Whole = std::pair<Answer, std::uint64_t>;  // with the snapshots' checksum

Whole unbroken(const Scenario& scenario) {
  const Scratch scratch;
  SnapshotFile file(scratch / "snapshots.nc", scenario);
  Lab lab(1, 0);
  const auto simulation = lab.start(scenario, {}, &file);
  simulation->advance(scenario.steps);
  EXPECT_EQ(file.contents().frames, scenario.output.snapshots.frames);
  return {answer_of(*simulation), file.contents().checksum};
}

void expect_any_cut_resumes(int cpus, int gpus, const std::string& scheduler) {
  std::vector<std::pair<Scenario, Whole>> trials;
  for (unsigned seed = 0; seed < 27; ++seed) {
    Dice dice(seed + 300);
    Scenario scenario =
        seed >= 19   ? random_terrain_scenario(dice, seed)
        : seed >= 12 ? random_zoned_scenario(dice, seed)
                     : random_scenario(dice, /*gridded=*/seed % 2 == 0, /*lossy=*/seed % 3 != 0);
    scenario.set_duration(dice.between(8, 70) * scenario.time_step);
    add_snapshots(scenario, dice.real(1, 6));
    vary_recording(scenario, seed);
    trials.emplace_back(scenario, unbroken(scenario));
  }
  Lab lab(cpus, gpus, scheduler);
  Dice dice(1);
  for (const auto& [scenario, expected] : trials) {
    const Scratch scratch;
    for (const int end :
         {dice.between(1, 4), dice.between(5, scenario.steps - 1), scenario.steps}) {
      CheckpointFolder folder(scratch.path(), scenario);
      Warnings warnings;
      folder.resume(warnings);
      Cut cut = random_cut(dice, 14);
      for (int& size : cut.block_size) size = (size + 2) * scenario.zoning.widest_ratio();
      const auto simulation = lab.start(scenario, cut, folder.snapshots(), folder.resumed());
      simulation->advance(end - simulation->steps_done());
      folder.add(end, [&](const std::filesystem::path& file) { simulation->save(file); });
      if (end == scenario.steps) {
        EXPECT_EQ(Whole(answer_of(*simulation), folder.snapshots()->contents().checksum), expected)
            << cut;
      }
    }
  }
}

/// Stopped by each request after a checkpoint that it survives, and finished by the last.
void expect_resumes_out_of_core(const std::vector<Options>& requests) {
  Scenario scenario = wide_earthquake();
  add_attenuation(scenario);
  add_snapshots(scenario, 7);
  scenario.checkpoints.every_steps = 6;
  const Whole expected = unbroken(scenario);
  const Scratch scratch;
  for (const Options& request : requests) {
    CheckpointFolder folder(scratch.path(), scenario);
    Warnings warnings;
    folder.resume(warnings);
    int saved = 0;
    const bool is_last = &request == &requests.back();
    const Keeping keeping{
        folder, [&] { return saved > 0 && !is_last ? Demand::stop : Demand::none; },
        [&](int) { ++saved; }, [](const std::string& cause) { ADD_FAILURE() << cause; }};
    const RunSetup setup = set_up_here(scenario, request);
    ASSERT_TRUE(setup.plan.order.window);
    if (!is_last) {
      EXPECT_THROW(solve(scenario, setup, {}, 0, &keeping), Interrupted);
      continue;
    }
    ASSERT_NE(folder.resumed(), nullptr);
    const Answer answer = answer_of(solve(scenario, setup, {}, 0, &keeping));
    EXPECT_EQ(Whole(answer, folder.snapshots()->contents().checksum), expected);
  }
}

TEST(Restart, DefaultCheckpointsTakeUnderTwoPercentAndRiskLittle) {
  for (const double cost : {0.001, 0.1, 3.0, 200.0}) {
    CheckpointPace pace;
    double spent = 0;
    double last = 0;
    for (double now = 0; now < 1e5; now += 1) {
      ASSERT_LE(now - last, std::max({11.0, std::min(now / 4, 1801.0), 100 * cost})) << cost;
      if (!pace.is_due(now, [&] { return cost; })) continue;
      pace.note_written(now, now + cost);
      last = now += cost;
      spent += cost;
      ASSERT_LT(spent, 0.02 * now) << cost;
    }
  }
}

TEST(Restart, ABusyMomentDoesNotPutOffTheFirstCheckpoint) {
  CheckpointPace pace;
  EXPECT_FALSE(pace.is_due(10, [] { return 100; }));
  EXPECT_TRUE(pace.is_due(20, [] { return 0.1; }));
}

TEST(Restart, FromADefaultCheckpointWhichThenGoes) {
  Scenario scenario = wide_earthquake();
  add_snapshots(scenario, 7);
  const Whole expected = unbroken(scenario);
  for (const Options& request :
       {Options{.gpus = 0}, Options{.gpus = 0, .wavefront = 4, .host_memory = 32 * kMebibyte}}) {
    const Scratch scratch;
    const RunSetup setup = set_up_here(scenario, request);
    {
      CheckpointFolder folder(scratch.path(), scenario);
      folder.start_afresh();
      const Keeping keeping{
          folder, [] { return Demand::none; }, [](int) { throw std::logic_error("killed"); },
          [](const std::string& cause) { ADD_FAILURE() << cause; }, [] { return 1e9; }};
      EXPECT_THROW(solve(scenario, setup, {}, 0, &keeping), std::logic_error);
    }
    CheckpointFolder folder(scratch.path(), scenario);
    Warnings warnings;
    folder.resume(warnings);
    ASSERT_NE(folder.resumed(), nullptr);
    EXPECT_THAT(error_of<RunError>([&] { folder.make_room(1e18); }), testing::HasSubstr("free"));
    const Keeping keeping{folder, [] { return Demand::none; }};
    const Answer answer = answer_of(solve(scenario, setup, {}, 0, &keeping));
    EXPECT_EQ(Whole(answer, folder.snapshots()->contents().checksum), expected);
    folder.finish();
    EXPECT_FALSE(folder.holds_checkpoints());
  }
}

TEST(Restart, WithAnyCutOnCores) { expect_any_cut_resumes(2, 0, "resident"); }

TEST(Restart, WithAnyCutOnCoresThatShareTasks) { expect_any_cut_resumes(2, 0, "peager"); }

TEST(Restart, WithAnyCutOnTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_any_cut_resumes(0, 1, "resident");
}

TEST(Restart, WithAnyCutOnCoresAndTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_any_cut_resumes(2, 1, "eager");
}

TEST(Restart, ThroughTheDisk) {
  expect_resumes_out_of_core({{.gpus = 0, .host_memory = 40 * kMebibyte},
                              {.gpus = 0, .scheduler = "dmdar", .host_memory = 32 * kMebibyte}});
}

TEST(Restart, ThroughTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_resumes_out_of_core(
      {{.gpus = 1, .gpu_memory = 28 * kMebibyte},
       {.gpus = 1, .gpu_memory = 28 * kMebibyte, .host_memory = 32 * kMebibyte},
       {.gpus = 1, .scheduler = "dmdar", .gpu_memory = 36 * kMebibyte}});
}

}  // namespace
}  // namespace starquake::test
