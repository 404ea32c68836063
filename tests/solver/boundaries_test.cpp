// Rigid walls keep the energy in, and absorbing layers take it out for good.

#include <algorithm>
#include <cmath>

#include "codelets/equations/synthetic.hpp"
#include "formats/case/case_file.hpp"
#include "support/numerics/hash.hpp"
#include "tests/helpers/case_text.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/reference.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

/// The energy of a step's change after each of the stretches, in J.
std::vector<double> energies(const Scenario& scenario, const std::vector<int>& stretches) {
  const int gpus = this_machine().gpus.empty() ? 0 : 1;
  Lab lab(1 - gpus, gpus);
  const auto simulation = lab.start(scenario);
  const Reference reference(scenario);
  std::vector<double> found;
  for (const int steps : stretches) {
    simulation->advance(steps);
    found.push_back(reference.energy_of_change(
        velocity_of(*simulation, scenario), velocity_of(*simulation, scenario, /*is_next=*/true)));
  }
  return found;
}

void expect_conserved(Scenario scenario) {
  scenario.time_step = scenario.longest_time_step();
  const std::vector<double> found = energies(scenario, {3, 1, 100, 1000, 2000});
  ASSERT_GT(found[0], 0);
  for (const double energy : found) EXPECT_NEAR(energy / found[0], 1, 1e-4);
}

TEST(RigidWalls, ConserveEnergyInAGriddedMedium) {
  expect_conserved(synthetic_scenario({15, 18, 21}, 0, 0));
}

TEST(RigidWalls, ConserveEnergyInLayers) {
  Scenario scenario = synthetic_scenario({15, 18, 21}, 0, 0);
  scenario.medium = std::make_shared<LayeredMedium>(
      std::vector<Layer>{{0, {2000, 600, 1900}}, {130, {3000, 1500, 2200}}, {820, kRock}});
  expect_conserved(scenario);
}

TEST(RigidWalls, ConserveEnergyInARoughMedium) {
  Scenario scenario = synthetic_scenario({15, 18, 21}, 0, 0);
  Dice dice(2);
  scenario.medium = rough_medium(dice, scenario.domain, 2, 600);
  expect_conserved(scenario);
}

TEST(RigidWalls, ConserveEnergyBesideSomethingAsLightAsAir) {
  constexpr Material kLight{340, 100, 1.2};
  Scenario scenario =
      layered_scenario({12, 12, 20}, 100, {{0, kLight}, {730, kRock}}, {.closed_sides = true}, 0);
  const auto pockets = medium_of(
      [&](const Vec3& at) {
        return hash_rounded(std::floor(at[0] / 200), std::floor(at[1] / 300),
                            std::floor(at[2] / 200)) %
                           2 ==
                       0
                   ? kLight
                   : kRock;
      },
      scenario.domain, /*is_sharp=*/true);
  scenario.initial_state = synthetic_scenario({8, 8, 8}, 0, 0).initial_state;
  for (const auto& medium : {scenario.medium, pockets}) {
    scenario.medium = medium;
    scenario.time_step = scenario.default_time_step();
    const std::vector<double> found = energies(scenario, {3, 2000});
    EXPECT_NEAR(found[1] / found[0], 1, 1e-3);
  }
}

/// The largest difference, over the largest value, between a small absorbing domain and one whose
/// walls are too far to be heard.
double reflection(bool free_surface) {
  constexpr int kMargin = 50;
  const auto record = [&](int margin) {
    const int above = free_surface ? 0 : margin;
    Scenario scenario =
        layered_scenario({21 + 2 * margin, 21 + 2 * margin, 21 + margin + above}, 100, {{0, kRock}},
                         {.free_surface = free_surface, .closed_sides = margin > 0}, 3.2);
    scenario.domain.corner = {-100.0 * margin, -100.0 * margin, 0};
    const double top = 100.0 * above;
    scenario.sources = {{.position = {900, 1100, top + 600},
                         .moment = {1e15, 2e15, 0, 1e15, -2e15, 1e15},
                         .time_function = TimeFunction::gaussian(0.15, 0.75)}};
    scenario.receivers = {{"side", {2000, 1000, top}},
                          {"corner", {100, 100, top + 1900}},
                          {"inside", {1300, 700, top + 1200}}};
    return simulate(scenario);
  };
  const std::vector<Seismogram> absorbed = record(0);
  const std::vector<Seismogram> unbounded = record(kMargin);
  double worst = 0;
  for (std::size_t r = 0; r < unbounded.size(); ++r) {
    float peak = 0;
    float echo = 0;
    for (std::size_t c = 0; c < 3; ++c) {
      const std::vector<float>& expected = unbounded[r].channels[c].samples;
      for (std::size_t n = 0; n < expected.size(); ++n) {
        peak = std::max(peak, std::abs(expected[n]));
        echo = std::max(echo, std::abs(absorbed[r].channels[c].samples[n] - expected[n]));
      }
    }
    EXPECT_GT(peak, 0);
    worst = std::max<double>(worst, echo / peak);
  }
  return worst;
}

TEST(AbsorbingLayers, ReflectNextToNothingBelowAFreeSurface) { EXPECT_LT(reflection(true), 0.003); }

TEST(AbsorbingLayers, ReflectNextToNothingOnAllSides) { EXPECT_LT(reflection(false), 0.003); }

TEST(AbsorbingLayers, TakeTheLongWavesOfSoftGround) {
  const auto record = [](int margin) {
    Scenario scenario =
        layered_scenario({21 + 2 * margin, 17 + 2 * margin, 13 + margin}, 100,
                         {{0, {1700, 500, 1900}}, {420, {6000, 3400, 2700}}}, {}, 14);
    scenario.domain.corner = {-100.0 * margin, -100.0 * margin, 0};
    scenario.sources = {{.position = {600, 700, 830},
                         .moment = double_couple(25, 62, 140, 1e15),
                         .time_function = TimeFunction::gaussian(0.7, 4)}};
    scenario.receivers = {{"", {1700, 1200, 0}}};
    return simulate(scenario)[0];
  };
  EXPECT_LT(misfit(record(0), record(20)), 0.003);
}

TEST(AbsorbingLayers, AreAsThickAsTheMediumAndTheSourcesNeed) {
  const auto cells_of = [](const std::string& text) {
    Warnings ignored;
    return parse_case(text, "case.toml", ignored).boundaries.absorbing_cells;
  };
  EXPECT_EQ(cells_of(std::string(kCase)), 16);
  EXPECT_EQ(cells_of(case_with("sigma = 0.2", "sigma = 20")), 23);  // 2.34 ln(3 * 40 * 2 pi * 20)
  EXPECT_EQ(cells_of(case_with("sigma = 0.2", "sigma = 20") + "[boundaries]\nabsorbing_cells = 5"),
            5);
}

/// From noise, which excites every mode, and at the longest step or the default one.
TEST(AbsorbingLayers, OfAnyThicknessDrainRoughMedia) {
  for (const int cells : {1, 2, 3, 5, 8, 16}) {
    Dice dice(cells);
    Scenario scenario = synthetic_scenario({9, 8, cells == 5 ? 3 : 9}, 0, 0);
    scenario.boundaries = {.free_surface = cells != 3, .absorbing_cells = cells};
    scenario.medium = rough_medium(dice, scenario.domain, dice.between(1, 3), 300);
    scenario.time_step =
        cells % 2 == 0 ? scenario.longest_time_step() : scenario.default_time_step();
    const std::vector<double> found = energies(scenario, {500, 1000, 1500, 3000});
    if (cells == 1) {  // the filter has no room, so the energy stays
      EXPECT_NEAR(found.back() / found.front(), 1, 1e-4);
      continue;
    }
    EXPECT_TRUE(std::ranges::is_sorted(found, std::greater()))
        << cells << ": " << testing::PrintToString(found);
  }
}

const Domain kSmall{.nodes = {12, 12, 9}, .spacing = 100};

void expect_quiet_after_20000_steps(const std::shared_ptr<const Medium>& medium) {
  Scenario scenario = layered_scenario(kSmall.nodes, kSmall.spacing, {{0, kRock}}, {}, 0);
  scenario.medium = medium;
  scenario.time_step = scenario.default_time_step();
  // A Ricker wavelet leaves no static strain behind.
  const double frequency = scenario.max_frequency() / 2.3;
  scenario.sources = {{.position = {730, 810, 220},
                       .moment = double_couple(20, 50, 70, 1e15),
                       .force = {1e11, 0, 1e12},
                       .time_function = TimeFunction::ricker(frequency, 2 / frequency)}};
  scenario.steps = 20'000;
  std::vector<int> stretches(20, 50);
  stretches.insert(stretches.end(), 19, 1000);

  const std::vector<double> found = energies(scenario, stretches);

  const auto largest = [&](int from_end, int count) {
    return *std::max_element(found.end() - from_end, found.end() - from_end + count);
  };
  EXPECT_LT(found.back(), 1e-5 * *std::max_element(found.begin(), found.end()));
  EXPECT_LE(largest(5, 5), largest(10, 5)) << testing::PrintToString(found);
}

TEST(AbsorbingLayers, StayQuietUnderASoftLayer) {
  expect_quiet_after_20000_steps(std::make_shared<LayeredMedium>(
      std::vector<Layer>{{0, {1600, 400, 1800}}, {400, {6000, 3464, 2700}}}));
}

TEST(AbsorbingLayers, StayQuietAroundARoughMedium) {
  Dice dice(1);
  expect_quiet_after_20000_steps(rough_medium(dice, kSmall, 3, 1500));
}

}  // namespace
}  // namespace starquake::test
