// Single precision, and the 16 bits of Q's memory variables, must not show in a seismogram.
#include <gtest/gtest.h>

#include <cmath>

#include "scenario/mechanisms.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

/// Under soft ground. A sigma of 0.5 s is sixty steps.
Scenario earthquake(double q, double sigma = 0.5, double step_share = 1) {
  Scenario scenario = layered_scenario(
      {15, 13, 13}, 100, {{0, {2400, 900, 1900, 2 * q, q}}, {260, {6000, 3400, 2700, 2 * q, q}}},
      {.absorbing_cells = 16, .stretch = 1000}, 0);
  scenario.sources = {{.position = {430, 470, 840},
                       .moment = double_couple(25, 62, 140, 1e16),
                       .time_function = TimeFunction::gaussian(sigma, 5 * sigma)}};
  scenario.receivers = {{"surface", {1210, 1020, 0}}, {"buried", {1210, 1020, 750}}};
  if (q > 0) choose_attenuation(1, scenario);
  scenario.time_step = step_share * scenario.default_time_step();
  scenario.output_interval = 0.02;
  scenario.set_duration(10 * sigma + 1);
  return scenario;
}

double worst_misfit(const Scenario& scenario, const Scenario& other, double larger = 1) {
  const std::vector<Seismogram> found = simulate(scenario);
  std::vector<Seismogram> expected = simulate(other);
  for (Seismogram& seismogram : expected) {
    for (Channel& channel : seismogram.channels) {
      for (float& sample : channel.samples) sample = static_cast<float>(sample / larger);
    }
  }
  return std::max(misfit(found[0], expected[0]), misfit(found[1], expected[1]));
}

TEST(Rounding, LeavesNoNoiseInTheAccelerationOfALongSource) {
  for (const auto& [q, sigma, is_wide] :
       {std::tuple{0, 0.5, true}, {30, 0.5, true}, {30, 0.3, false}}) {
    Scenario scenario = earthquake(q, sigma);
    EXPECT_EQ(scenario.has_wide_relaxation, is_wide) << sigma;
    scenario.output.quantity = Quantity::acceleration;
    // The same source, with other digits.
    Scenario other = scenario;
    constexpr double kLarger = 1.37;
    other.sources[0].moment = double_couple(25, 62, 140, kLarger * 1e16);
    EXPECT_LT(worst_misfit(scenario, other, kLarger), 0.01) << q << ", " << sigma;
  }
}

TEST(Rounding, DoesNotGrowAtAFifthOfTheStep) {
  // The step has an error of its own, so only the rounding is compared.
  Scenario packed = earthquake(30, 0.2, 0.2);
  ASSERT_FALSE(packed.has_wide_relaxation);
  Scenario wide = packed;
  wide.has_wide_relaxation = true;
  EXPECT_LT(worst_misfit(packed, wide), 1e-3);
}

TEST(Rounding, LetsTheFinalDisplacementRest) {
  Scenario scenario = earthquake(0);
  scenario.output.quantity = Quantity::displacement;
  scenario.set_duration(40);
  for (const Seismogram& seismogram : simulate(scenario)) {
    double size = 0;
    double drift = 0;
    for (const Channel& channel : seismogram.channels) {
      size = std::hypot(size, channel.samples.back());
      drift =
          std::hypot(drift, channel.samples.back() - channel.samples[channel.samples.size() / 2]);
    }
    EXPECT_LT(drift, 1e-3 * size) << seismogram.name;
  }
}

TEST(Chequerboard, GivesNearlyTheSeismogramsOfThreeMechanisms) {
  const Scenario two = earthquake(260, 0.2);
  ASSERT_EQ(two.attenuation->mechanisms(), 2);
  Scenario three = two;
  three.attenuation.emplace(1, three.source_band());
  three.time_step = three.default_time_step();
  three.set_duration(three.duration);
  const double found = worst_misfit(two, three);
  EXPECT_LT(found, 3e-3);
  EXPECT_GT(worst_misfit(earthquake(0, 0.2), three), 2 * found);
}

}  // namespace
}  // namespace starquake::test
