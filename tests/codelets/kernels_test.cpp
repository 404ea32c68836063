// Every kernel against the float64 reference: both forms of the step in every kind of medium, with
// and without attenuation, with the sources, the packing of faces, the receivers and the peak.

#include <hwy/targets.h>

#include <cmath>
#include <limits>

#include "support/numerics/lagrange.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/reference.hpp"
#include "tests/helpers/terrains.hpp"

namespace starquake::test {
namespace {

/// Of a field's largest value. Six steps of float32 rounding stay below it.
constexpr double kTolerance = 3e-6;
/// Packed memory variables have 13 bits and a sign, and hold about 1 / Q of the stresses' rates.
constexpr double kToleranceTimesQ = 1.0 / 4096;

double peak_of(const Fields& fields, std::initializer_list<Field> which) {
  double peak = 0;
  fields.for_each_point([&](const Point& p) {
    for (const Field field : which) peak = std::max(peak, std::abs(fields.at(field, p)));
  });
  return peak;
}

void expect_same_fields(const Fields& actual, const Fields& expected, double tolerance) {
  for (const Field field : {SolidField::vx, SolidField::vy, SolidField::vz}) {
    const double allowed = tolerance * peak_of(expected, {field});
    int wrong = 0;
    expected.for_each_point([&](const Point& p) {
      if (std::abs(actual.at(field, p) - expected.at(field, p)) <= allowed || wrong++ > 0) return;
      ADD_FAILURE() << "field " << static_cast<int>(field) << " " << testing::PrintToString(p)
                    << " is " << actual.at(field, p) << " instead of " << expected.at(field, p);
    });
  }
}

/// `readings` holds one channel's value after each step.
void expect_same_samples(const Channel& actual, const std::vector<double>& readings,
                         double allowed) {
  for (int n = 0; n < std::ssize(actual.samples); ++n) {
    const Interpolation stencil =
        interpolate_at(n - 0.5, -kLagrangePoints, static_cast<int>(readings.size()));
    double expected = 0;
    for (int a = std::max(0, -stencil.first); a < stencil.count; ++a) {
      expected += stencil.weights[a] * readings[stencil.first + a];
    }
    EXPECT_NEAR(actual.samples[n], expected, allowed) << actual.name << ", sample " << n;
  }
}

/// So many share each value that their terms are summed beforehand.
void add_crowd_of_sources(Dice& dice, Scenario& scenario) {
  for (int n = 0; n < 30; ++n) {
    Source source = scenario.sources[0];
    source.position[n % 7 == 6 ? 2 : n % 2] *= dice.real(0.9, 1);
    source.time_function = source.time_function.scaled(dice.real(-0.2, 0.2))
                               .delayed(dice.real(0, 7) * scenario.time_step);
    scenario.sources.push_back(source);
  }
}

void compare_with_reference(Lab& lab, unsigned seed) {
  Dice dice(seed);
  Scenario scenario = random_scenario(dice, /*gridded=*/seed % 2 == 0, /*lossy=*/seed >= 40);
  if (seed % 10 >= 8) add_crowd_of_sources(dice, scenario);
  const Cut cut{{dice.between(3, 26), dice.between(3, 26)}, dice.coin(), dice.between(0, 1)};
  SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << cut);

  Reference reference(scenario);
  std::vector<std::vector<double>> readings(3 * scenario.receivers.size());
  for (int step = 0; step < scenario.steps; ++step) {
    reference.step();
    for (std::size_t n = 0; n < readings.size(); ++n) {
      readings[n].push_back(reference.read(kFields[n % 3], scenario.receivers[n / 3].position));
    }
  }
  const auto simulation = lab.start(scenario, cut);
  float peak = 0;
  simulation->advance(scenario.steps, [&](const Progress& now) { peak = now.peak.value_or(0); });

  const bool is_packed = scenario.attenuation && !scenario.has_wide_relaxation;
  const double tolerance =
      kTolerance + (is_packed ? kToleranceTimesQ / scenario.medium->bounds().q_min : 0);
  expect_same_fields(velocity_of(*simulation, scenario), reference.fields(), tolerance);
  const double expected_peak =
      peak_of(reference.fields(), {SolidField::vx, SolidField::vy, SolidField::vz});
  EXPECT_EQ(peak, peak_of(velocity_of(*simulation, scenario, /*is_next=*/true),
                          {SolidField::vx, SolidField::vy, SolidField::vz}));
  const std::vector<Seismogram> seismograms = simulation->seismograms();
  for (std::size_t n = 0; n < readings.size(); ++n) {
    // One-sided stencils magnify the fields' error.
    expect_same_samples(seismograms[n / 3].channels[n % 3],
                        StepDispersion(scenario).restore(readings[n], 0, 0.5),
                        10 * tolerance * expected_peak);
  }
}

void expect_nan_is_found(Lab& lab) {
  Scenario scenario =
      layered_scenario({30, 9, 21}, 100, {{0, kRock}}, {.closed_sides = true}, 0.01);
  scenario.initial_state = [](Field field, int i, int j, std::span<float> column) {
    if (field == SolidField::vy && i == 27 && j == 6)
      column[19] = std::numeric_limits<float>::quiet_NaN();
  };
  EXPECT_THROW(lab.start(scenario, {{7, 5}})->advance(1), RunError);
}

TEST(Kernels, MatchTheReferenceOnTheCpu) {
  Lab lab(1, 0);
  for (unsigned seed = 0; seed < 60; ++seed) compare_with_reference(lab, seed);
  expect_nan_is_found(lab);
}

TEST(Kernels, MatchTheReferenceOnTheGpu) {
  SKIP_WITHOUT_GPU();
  Lab lab(0, 1);
  for (unsigned seed = 0; seed < 60; ++seed) compare_with_reference(lab, seed);
  expect_nan_is_found(lab);
}

TEST(Kernels, GiveTheSameBitsWithEveryInstructionSet) {
  Lab lab(1, 0);
  for (unsigned seed = 100; seed < 142; ++seed) {
    Dice dice(seed);
    const Scenario scenario =
        seed >= 130 ? random_terrain_scenario(dice, seed)
                    : random_scenario(dice, /*gridded=*/seed % 2 == 0, /*lossy=*/seed % 3 == 0);
    const std::uint64_t expected = lab.run(scenario)->checksum();
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_STREQ(cpu::instruction_set(), hwy::TargetName(target));
      EXPECT_EQ(lab.run(scenario)->checksum(), expected)
          << hwy::TargetName(target) << ", seed " << seed;
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace starquake::test
