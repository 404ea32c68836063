// No choice of blocks, workers, devices or scheduler may change one bit of the answer.

#include <cmath>
#include <limits>

#include "codelets/equations/synthetic.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/scenarios.hpp"
#include "tests/helpers/terrains.hpp"

namespace starquake::test {
namespace {

void expect_any_cut_agrees(int cpus, int gpus, const std::string& scheduler) {
  std::vector<std::pair<Scenario, Cut>> trials;
  std::vector<Answer> expected;
  {
    Lab lab(1, 0);
    for (unsigned seed = 0; seed < 121; ++seed) {
      Dice dice(seed + 200);
      Scenario scenario =
          seed >= 101  ? random_terrain_scenario(dice, seed)
          : seed >= 80 ? random_zoned_scenario(dice, seed)
          : seed >= 40 ? random_scalar_scenario(dice, seed)
                       : random_scenario(dice, /*gridded=*/seed % 2 == 0, /*lossy=*/seed % 3 == 0);
      vary_recording(scenario, seed);
      trials.emplace_back(
          scenario,
          random_cut(dice, scenario.zoning.widest_ratio() *
                               (seed % (seed < 40 ? 5 : 11) == 0 ? 2 : 20) / (seed < 80 ? 1 : 2)));
      expected.push_back(answer_of(*lab.run(scenario)));
    }
  }
  Lab lab(cpus, gpus, scheduler);
  for (std::size_t n = 0; n < trials.size(); ++n) {
    const auto& [scenario, cut] = trials[n];
    EXPECT_EQ(answer_of(*lab.run(scenario, cut)), expected[n]) << "trial " << n << ", " << cut;
  }
}

/// Returns where the tasks ran.
TaskCount expect_every_scheduler_agrees(const Scenario& scenario, int cpus, int gpus) {
  const Answer expected = answer_on_one_core(scenario);
  TaskCount total;
  for (const std::string_view scheduler : scheduler_names()) {
    Lab lab(cpus, gpus, std::string(scheduler));
    for (const Cut& cut :
         {Cut{{12, 12}, true, 0}, Cut{{16, 13}, false, 1}, Cut{{20, 17}, false, 3}}) {
      const auto simulation = lab.run(scenario, cut);
      EXPECT_EQ(answer_of(*simulation), expected) << scheduler << ", " << cut;
      for (const auto& [name, count] : simulation->take_task_counts()) {
        total = {total.cpu + count.cpu, total.cuda + count.cuda};
      }
    }
  }
  return total;
}

TaskCount expect_every_scheduler_agrees(int cpus, int gpus) {
  Scenario solid = small_earthquake();
  add_attenuation(solid);
  Scenario fluid = solid;
  fluid.physics = &physics_of("acoustic");
  fluid.attenuation.reset();
  fluid.output = {.quantity = Quantity::pressure};
  fluid.sources = {
      {.position = {790, 810, 130}, .pressure = 1, .time_function = TimeFunction::ricker(4, 0.3)}};
  fluid.time_step = fluid.default_time_step();
  fluid.set_duration(0.5);
  expect_every_scheduler_agrees(fluid, cpus, gpus);
  Dice dice(7);
  expect_every_scheduler_agrees(
      random_zoned_scenario(dice, {1, 2}, /*gridded=*/true, /*lossy=*/true), cpus, gpus);
  return expect_every_scheduler_agrees(solid, cpus, gpus);
}

TEST(Determinism, AnyCutOnCores) { expect_any_cut_agrees(2, 0, "resident"); }

TEST(Determinism, AnyCutOnCoresThatShareTasks) { expect_any_cut_agrees(2, 0, "peager"); }

TEST(Determinism, AnyCutOnTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_any_cut_agrees(0, 1, "resident");
}

TEST(Determinism, AnyCutOnCoresAndTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_any_cut_agrees(2, 1, "eager");
  expect_any_cut_agrees(2, 1, "resident");
}

TEST(Determinism, EverySchedulerOnCores) { EXPECT_GT(expect_every_scheduler_agrees(2, 0).cpu, 0); }

TEST(Determinism, EverySchedulerOnTheGpu) {
  SKIP_WITHOUT_GPU();
  EXPECT_EQ(expect_every_scheduler_agrees(0, 1).cpu, 0);
}

TEST(Determinism, EverySchedulerOnCoresAndTheGpu) {
  SKIP_WITHOUT_GPU();
  const TaskCount tasks = expect_every_scheduler_agrees(3, 1);
  EXPECT_GT(tasks.cpu, 0);
  EXPECT_GT(tasks.cuda, 0);
}

TEST(Determinism, SeveralStepsInOneGpuTask) {
  SKIP_WITHOUT_GPU();
  const Scenario scenario = small_earthquake();
  const Answer expected = answer_on_one_core(scenario);
  EXPECT_EQ(answer_of(*Lab(2, 1).run(scenario, {.wavefront = 7})), expected);
}

TEST(Determinism, EveryTilingOfTheGpusStep) {
  SKIP_WITHOUT_GPU();
  // Few planes and many tiles, the reverse, marches of the greatest length, and odd depths.
  const std::vector<Point> grids{{6, 800, 230},  {250, 9, 515},  {90, 90, 130},  {350, 330, 9},
                                 {66'000, 2, 9}, {130, 110, 77}, {21, 200, 257}, {133, 81, 101},
                                 {75, 83, 170},  {29, 125, 299}};
  for (unsigned seed = 0; seed < 2 * grids.size(); ++seed) {
    Dice dice(seed + 900);
    const Point& nodes = grids[seed / 2];

    Scenario scenario =
        random_scenario(dice, nodes, /*gridded=*/seed % 2 == 0, /*lossy=*/seed % 5 < 2);
    if (nodes[1] == 2) scenario.boundaries = {.closed_sides = true};
    if (seed % 3 == 0) scenario.sources = {scenario.sources[0]};
    scenario.set_duration(6.25 * scenario.time_step);  // past the sources' end
    const Answer expected = answer_on_one_core(scenario);
    Lab lab(0, 1);
    for (const Cut& cut : {Cut{.wavefront = 1}, Cut{.wavefront = 4}}) {
      EXPECT_EQ(answer_of(*lab.run(scenario, cut)), expected) << "trial " << seed << ", " << cut;
    }
  }
}

TEST(Determinism, WideAndDeepZonesOnTheGpu) {
  SKIP_WITHOUT_GPU();
  // Several thread blocks across an interface, and several tiles above one.
  for (unsigned seed = 0; seed < 6; ++seed) {
    Dice dice(seed + 950);
    const int cells = 14 + 92 * static_cast<int>(seed / 2);
    const int ratio = 2 + static_cast<int>(seed % 2);
    Scenario scenario = random_scenario(dice, {23, 420, cells + 20 * ratio},
                                        /*gridded=*/seed % 3 > 0, /*lossy=*/seed < 3);
    scenario.boundaries = {.absorbing_cells = 3};
    scenario.zoning = {{{1, cells, 100.0 * cells}, {ratio, 20, 100.0 * (cells + 20 * ratio)}}};
    const Answer expected = answer_on_one_core(scenario);
    EXPECT_EQ(answer_of(*Lab(0, 1).run(scenario, {.wavefront = 3})), expected) << seed;
  }
}

TEST(Determinism, WideAndDeepTerrainOnTheGpu) {
  SKIP_WITHOUT_GPU();
  // Several tiles along each axis, in the water and under the ground.
  for (unsigned seed = 0; seed < 12; ++seed) {
    Dice dice(seed + 970);
    const Scenario scenario =
        random_terrain_scenario(dice, {.landscape = static_cast<Landscape>(seed % 4),
                                       .gridded = seed % 3 > 0,
                                       .lossy = seed % 5 < 2,
                                       .more_columns = 70 - 5 * static_cast<int>(seed),
                                       .more_levels = 23 * static_cast<int>(seed)});
    const Answer expected = answer_on_one_core(scenario);
    EXPECT_EQ(answer_of(*Lab(0, 1).run(scenario, {.wavefront = 1 + static_cast<int>(seed % 2)})),
              expected)
        << seed;
  }
}

TEST(Determinism, AnyNumberOfWorkers) {
  const Scenario scenario = small_earthquake();
  const Answer expected = answer_on_one_core(scenario);
  for (const int cpus : {1, 3, 5}) {
    EXPECT_EQ(answer_of(*Lab(cpus, 0).run(scenario, {{9, 16}, false, 1})), expected) << cpus;
  }
}

TEST(Determinism, TheGpuFlushesTinyNumbersAsTheCpuDoes) {
  SKIP_WITHOUT_GPU();
  // Millions of results lie next to the smallest normal number, so some round across it.
  Scenario scenario = synthetic_scenario({160, 160, 128}, 6, 30);
  scenario.initial_state = [noise = scenario.initial_state](Field field, int i, int j,
                                                            std::span<float> column) {
    noise(field, i, j, column);
    for (float& value : column) value *= 4 * std::numeric_limits<float>::min();
  };
  const Answer expected = answer_on_one_core(scenario);
  EXPECT_EQ(answer_of(*Lab(0, 1).run(scenario)), expected);
}

TEST(Determinism, StretchesAddUpToTheWholeRun) {
  const Scenario scenario = small_earthquake();
  Lab lab(2, 0);
  const auto simulation = lab.start(scenario, {{20, 20}, false, 5});
  for (const int steps : {1, 33, scenario.steps - 34}) simulation->advance(steps);
  EXPECT_EQ(answer_of(*simulation), answer_of(*lab.run(scenario)));
}

TEST(Checksum, SeesEveryBitAndPositionButNotTheSignOfZero) {
  Lab lab(1, 0);
  Scenario scenario = layered_scenario({5, 5, 9}, 100, {{0, kRock}}, {.closed_sides = true}, 0);
  const auto checksum = [&](Field where, const Point& p, float value) {
    scenario.initial_state = [=](Field field, int i, int j, std::span<float> column) {
      if (field == where && i == p[0] && j == p[1]) column[p[2]] = value;
    };
    return lab.start(scenario)->checksum();
  };
  const std::uint64_t base = checksum(SolidField::vx, {1, 2, 3}, 1);
  EXPECT_NE(checksum(SolidField::vx, {1, 2, 3}, std::nextafter(1.0F, 2.0F)), base);
  EXPECT_NE(checksum(SolidField::vx, {2, 1, 3}, 1), base);
  EXPECT_NE(checksum(SolidField::vx, {1, 2, 4}, 1), base);
  EXPECT_NE(checksum(SolidField::vz, {1, 2, 3}, 1), base);
  EXPECT_EQ(checksum(SolidField::vx, {1, 2, 3}, -0.0F), checksum(SolidField::vx, {1, 2, 3}, 0));
}

}  // namespace
}  // namespace starquake::test
