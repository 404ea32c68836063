#include "solver/watchdog.hpp"

#include <cmath>
#include <functional>

#include "codelets/equations/elastic/solid.hpp"
#include "codelets/equations/synthetic.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/places.hpp"
#include "tests/helpers/reference.hpp"

namespace starquake::test {
namespace {

/// The step at which a run with that energy is stopped, or 0. Its source acts for 200 steps.
int stop_of(const std::function<double(int step)>& energy, int resumed_at = 0) {
  Scenario scenario = layered_scenario({30, 30, 30}, 100, {{0, kRock}}, {}, 0);
  scenario.sources = {{.time_function = TimeFunction::triangle(200 * scenario.time_step, 0)}};
  auto watchdog = std::make_unique<Watchdog>(scenario, *make_equation(scenario));
  for (int step = 32; step < 200'000; step += 32) {
    try {
      watchdog->check({{1, energy(step)}, step});
    } catch (const RunError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("energy has grown"));
      return step;
    }
    if (step != resumed_at) continue;
    const EnergyBounds bounds = watchdog->bounds();
    watchdog = std::make_unique<Watchdog>(scenario, *make_equation(scenario));
    watchdog->resume(step, bounds);
  }
  return 0;
}

double driven(int step) { return std::pow(std::min(1.0, step / 200.0), 40); }

TEST(Watchdog, AllowsAnyGrowthWhileASourceActsAndAnySwingAfterwards) {
  EXPECT_EQ(stop_of(driven), 0);
  for (const double period : {7.3, 64.1, 3000.0}) {
    EXPECT_EQ(stop_of([&](int step) {
                const double swing =
                    step < 300 ? 0.5 : std::pow(std::sin(step * 6.283 / period), 2);
                return driven(step) * swing * std::exp(-step / 2e4);
              }),
              0)
        << period;
  }
}

TEST(Watchdog, StopsASlowGrowth) {
  const auto doubling = [](int step) { return driven(step) * std::exp2(step / 5000.0); };
  EXPECT_NEAR(stop_of(doubling), 10'250, 100);
  EXPECT_EQ(stop_of(doubling, 6400), stop_of(doubling));
}

TEST(Watchdog, StopsWavesThatComeBackAfterTheyHaveDied) {
  const auto returning = [](int step) {
    return driven(step) * (std::exp(-step / 500.0) + 1e-9 * std::exp(step / 3000.0));
  };
  const int step = stop_of(returning);
  ASSERT_GT(step, 0);
  EXPECT_LT(returning(step), 1e-4);
}

/// From one step to a later one, the measure must change as the kinetic energy does.
void expect_measures_energy(Lab& lab) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    Scenario scenario = random_scenario(dice, /*gridded=*/seed % 2 == 0);
    scenario.boundaries.free_surface = false;
    scenario.steps = 9;
    // Nothing ends before the run, so the watchdog's bound is the one measurement.
    scenario.sources[0].time_function = TimeFunction::triangle(100 * scenario.time_step, 0);
    const Scratch scratch;
    const auto simulation = lab.run(scenario, random_cut(dice, 9));
    simulation->save(scratch / "checkpoint");

    const Fields fields = velocity_of(*simulation, scenario, /*is_next=*/true);
    const double kinetic = Reference(scenario).energy(Fields(Grid(scenario).size), fields);
    const double measured = CheckpointReader(scratch / "checkpoint").header().energy.driven;
    // The arrays hold the density over the step's factor, and those of a smooth model half of it.
    const double factor = 1.128 * scenario.time_step / 100 * (Solid(scenario).is_smooth() ? 2 : 1);
    EXPECT_NEAR(measured * factor * 1e6 / 2 / kinetic, 1, 0.1) << seed;
  }
}

TEST(Watchdog, IsToldTheKineticEnergyByCores) {
  Lab lab(2, 0);
  expect_measures_energy(lab);
}

TEST(Watchdog, IsToldTheKineticEnergyByTheGpu) {
  SKIP_WITHOUT_GPU();
  Lab lab(0, 1);
  expect_measures_energy(lab);
}

TEST(Watchdog, StopsARunWhoseStepIsBarelyTooLong) {
  Scenario scenario = layered_scenario({24, 24, 24}, 100, {{0, kRock}}, {.closed_sides = true}, 0);
  scenario.time_step *= 0.497 / 0.45;
  scenario.steps = 3000;
  scenario.sources = {{.position = {1100, 1200, 900},
                       .force = {1e9, 2e9, 3e9},
                       .time_function = TimeFunction::triangle(5 * scenario.time_step, 0)}};
  EXPECT_THAT(error_of<RunError>([&] { Lab(1, 0).run(scenario); }),
              testing::HasSubstr("energy has grown"));
}

}  // namespace
}  // namespace starquake::test
