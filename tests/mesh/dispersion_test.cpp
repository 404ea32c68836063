// What the steps inject, and the transforms that take the time step's dispersion out.

#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "mesh/step_integrals.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

using std::numbers::pi;

Scenario with_sources(const std::vector<TimeFunction>& functions, double duration) {
  Scenario scenario = layered_scenario({9, 9, 9}, 100, {{0, kRock}}, {}, duration);
  for (const TimeFunction& g : functions) scenario.sources.push_back({.time_function = g});
  return scenario;
}

StepIntegrals integrals_of(const Scenario& scenario, std::size_t source = 0) {
  return integrate_over_steps(scenario, StepDispersion(scenario), scenario.sources[source], {});
}

TEST(FrequencyWarp, ReadsTheSpectrumWhereItIsTold) {
  Dice dice(3);
  std::vector<double> values(41);
  for (double& value : values) value = dice.real(-1, 1);
  const auto read = [](double frequency) {
    return FrequencyWarp::Reading{0.99 * pi * std::sin(frequency / 2), 2 + frequency};
  };
  const std::vector<double> found = FrequencyWarp(48, 64, read)(values, 7.5, -3.25);
  for (int n = 0; n < 32; ++n) {
    const double own = 2 * pi * n / 64;
    std::complex<double> difference = 0;
    for (int m = 0; m < 64; ++m) difference += std::polar(1.0, -own * (m - 3.25)) * found[m];
    for (int m = 0; m < 41; ++m)
      difference -= read(own).gain * std::polar(1.0, -read(own).frequency * (m + 7.5)) * values[m];
    EXPECT_LE(std::abs(difference), 1e-9) << n;
  }
}

TEST(StepIntegrals, KeepTheAreaOfEveryFunctionWheneverItComes) {
  for (const double delay : {0.0, 0.029, 40.0}) {
    const Scenario scenario =
        with_sources({TimeFunction::triangle(0.002, delay), TimeFunction::triangle(1, 0),
                      TimeFunction::brune(3, delay), TimeFunction::gaussian(0.1, delay + 1),
                      TimeFunction::sampled(delay, 0.5, {1, 1, 1})},
                     50);
    for (std::size_t n = 0; n < scenario.sources.size(); ++n) {
      const std::vector<float> values = integrals_of(scenario, n).values;
      EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0), 1, 1e-6)
          << delay << ", " << n;
    }
  }
}

TEST(StepIntegrals, OfALateSourceTakeOnlyASmallShareOfTheRun) {
  const Scenario scenario =
      with_sources({TimeFunction::triangle(1, 0), TimeFunction::triangle(1, 200)}, 210);
  EXPECT_LT(integrals_of(scenario, 1).values.size(), 0.07 * scenario.steps);
}

TEST(StepIntegrals, TheFilterIsAButterworthBothWaysAndIgnoresTheDuration) {
  Scenario scenario = with_sources({TimeFunction::triangle(1e-6, 0.5005)}, 0);
  scenario.lowpass = 2;
  scenario.time_step = scenario.output_interval = 0.001;
  scenario.set_duration(5);
  const StepIntegrals pulse = integrals_of(scenario);
  for (const double frequency : {0.0, 1.0, 2.0, 4.0}) {
    std::complex<double> response = 0;
    for (int n = 0; n < std::ssize(pulse.values); ++n) {
      const double lag = scenario.time_at(pulse.first_step + n + 0.5) - 0.5005;
      response += std::polar(1.0, 2 * pi * frequency * lag) * double{pulse.values[n]};
    }
    EXPECT_LE(std::abs(response - 1 / (1 + std::pow(frequency / 2, 8))), 5e-4) << frequency;
  }

  scenario.set_duration(0.4);
  const std::vector<float> cut = integrals_of(scenario).values;
  ASSERT_LT(cut.size(), pulse.values.size());
  EXPECT_TRUE(std::equal(cut.begin(), cut.end(), pulse.values.begin()));
}

/// An oscillator that leapfrog advances rings at the wrong frequency for ever, and is cut off in
/// full swing. Each source sets off a cosine with the size of its spectrum there.
TEST(StepDispersion, LeavesAnOscillatorExactUpToTheLastSample) {
  constexpr double kSigma = 0.04;
  constexpr double kOmega = 25;
  for (const double duration : {3.0, 30.0, 1000.0}) {
    const std::array delays{0.4, duration / 2};
    const Scenario scenario = with_sources(
        {TimeFunction::gaussian(kSigma, delays[0]), TimeFunction::gaussian(kSigma, delays[1])},
        duration);
    std::vector<double> readings(scenario.steps);
    for (const std::size_t source : {0, 1}) {
      const StepIntegrals series = integrals_of(scenario, source);
      for (std::size_t n = 0; n < series.values.size(); ++n)
        readings[series.first_step + n] += series.values[n];
    }
    double stress = 0;
    double velocity = 0;
    for (double& reading : readings) {
      velocity += kOmega * scenario.time_step * stress;
      stress += reading - kOmega * scenario.time_step * velocity;
      reading = stress;
    }

    const std::vector<double> found =
        StepDispersion(scenario).restore(readings, scenario.steps - scenario.steps_in_duration, 1);

    const double size = std::exp(-std::pow(kOmega * kSigma, 2) / 2);
    double worst = 0;
    for (int n = 0; n < std::ssize(found); ++n) {
      const double time = scenario.time_at(n + 1);
      if (time < delays[1] + 8 * kSigma) continue;
      worst = std::max(worst, std::abs(found[n] / size - std::cos(kOmega * (time - delays[0])) -
                                       std::cos(kOmega * (time - delays[1]))));
    }
    EXPECT_LE(worst, 6e-4) << duration;
  }
}

TEST(StepDispersion, QuietsOnlyWhatLiesFarAboveLongSmoothSources) {
  // The size of a steady wave after reading back, at a multiple of what the grid resolves.
  const auto kept = [](const TimeFunction& g, double multiple) {
    Scenario scenario = with_sources({g}, 10);
    scenario.time_step /= 5;
    const double radians = 2 * pi * multiple * scenario.max_frequency() * scenario.time_step;
    std::vector<double> readings(2000);
    for (int n = 0; n < 2000; ++n) readings[n] = std::sin(radians * n);
    const std::vector<double> found = StepDispersion(scenario).restore(readings, 60, 0);
    return *std::max_element(found.begin() + 500, found.begin() + 1500);
  };
  EXPECT_NEAR(kept(TimeFunction::gaussian(0.5, 3), 1), 1, 1e-3);
  EXPECT_LT(kept(TimeFunction::gaussian(0.5, 3), 12), 0.01);
  EXPECT_GT(kept(TimeFunction::gaussian(0.1, 3), 12), 0.9);
  EXPECT_GT(kept(TimeFunction::triangle(5, 0), 12), 0.9);
}

}  // namespace
}  // namespace starquake::test
