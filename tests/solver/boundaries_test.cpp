// Rigid walls keep the energy in, and absorbing layers take it out for good.

#include <algorithm>
#include <cmath>

#include "scenario/synthetic.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/reference.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

/// The energy after each of the stretches, in J.
std::vector<double> energies(const Scenario& scenario, const std::vector<int>& stretches) {
  const int gpus = this_machine().gpus.empty() ? 0 : 1;
  Lab lab(1 - gpus, gpus);
  const auto simulation = lab.start(scenario);
  const Reference reference(scenario);
  std::vector<double> found;
  for (const int steps : stretches) {
    simulation->advance(steps - 1);
    const Fields before = fields_of(*simulation, scenario);
    simulation->advance(1);
    found.push_back(reference.energy(before, fields_of(*simulation, scenario)));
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

TEST(AbsorbingLayers, ReflectUnderOnePercentBelowAFreeSurface) {
  EXPECT_LT(reflection(true), 0.01);
}

TEST(AbsorbingLayers, ReflectUnderOnePercentOnAllSides) { EXPECT_LT(reflection(false), 0.01); }

void expect_quiet_after_20000_steps(std::vector<Layer> layers) {
  Scenario scenario = layered_scenario({17, 17, 13}, 100, std::move(layers), {}, 0);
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

TEST(AbsorbingLayers, StayQuietInAHalfSpace) { expect_quiet_after_20000_steps({{0, kRock}}); }

TEST(AbsorbingLayers, StayQuietUnderAMildLayer) {
  expect_quiet_after_20000_steps({{0, {2000, 1000, 2000}}, {400, kRock}});
}

TEST(AbsorbingLayers, StayQuietUnderASoftLayer) {
  expect_quiet_after_20000_steps({{0, {2000, 500, 1900}}, {400, kRock}});
}

}  // namespace
}  // namespace starquake::test
