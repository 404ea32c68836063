#include "scenario/medium/attenuation.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "formats/case/case_file.hpp"
#include "tests/helpers/case_text.hpp"

namespace starquake::test {
namespace {

constexpr double kPulse = 0.7;  // Hz
constexpr SourceBand kGaussian{kPulse, kPulse};

/// Where a Gaussian pulse of that frequency has 99% of its velocity's energy.
template <class Check>
void over_the_band(const Check& check, double pulse = kPulse) {
  for (const double q : {5, 8, 15, 25, 40, 100, 600, 10'000}) {
    for (int n = 0; n <= 100; ++n) check(q, pulse * 0.2 * std::pow(15, n / 100.0));
  }
}

double q_of(const Attenuation& attenuation, double q, double frequency) {
  const std::complex<double> modulus = attenuation.response(q, frequency);
  return modulus.real() / modulus.imag();
}

TEST(Attenuation, QIsWithinFourPercentOverTheBand) {
  const Attenuation attenuation(1, kGaussian);
  over_the_band([&](double q, double frequency) {
    EXPECT_NEAR(q_of(attenuation, q, frequency) / q, 1, frequency > 0.3 * kPulse ? 0.02 : 0.04)
        << q << ", " << frequency;
  });
}

TEST(Attenuation, SpeedsFollowKjartanssonFromAnyReferenceFrequency) {
  for (const double reference : {0.01, 1.0, 30.0}) {
    const Attenuation attenuation(reference, kGaussian);
    over_the_band([&](double q, double frequency) {
      const double speed = attenuation.unrelaxed({2, 1, 1, q, q}).vs /
                           (1.0 / std::sqrt(attenuation.response(q, frequency))).real();
      EXPECT_NEAR(speed / std::pow(frequency / reference, std::atan(1 / q) / std::numbers::pi), 1,
                  0.04 / q)
          << q << ", " << frequency;
    });
  }
}

TEST(Attenuation, EveryMechanismTakesEnergyAndLeavesStiffness) {
  for (const Attenuation& attenuation :
       {Attenuation(1, kGaussian), Attenuation(1, {0.001, 5}),
        Attenuation(1, {1e-3, 1e-3}, {0.06, 0.42, 3}), Attenuation(1, {0.5, 2}, {0.06, 0.42, 3}),
        Attenuation(1, {2, 2}, {0.04, 0.25, 1.4})}) {
    for (int n = 0; n < 100; ++n) {
      const double q = Attenuation::kLeastQ * std::pow(1.1, n);
      for (int l = 0; l < Attenuation::kMechanisms; ++l)
        EXPECT_GT(attenuation.weight_per_loss(l, 1 / q), 0) << q;
      EXPECT_GT(attenuation.response(q, 0).real(), 0.2) << q;
    }
  }
}

TEST(Attenuation, TheBandFollowsASourceFarBelowWhatTheGridResolves) {
  Warnings ignored;
  const Scenario scenario = parse_case(
      case_with("sigma = 0.2", "sigma = 30") + "[attenuation]\nqs = 30", "a.toml", ignored);
  over_the_band(
      [&](double q, double frequency) {
        EXPECT_NEAR(q_of(*scenario.attenuation, q, frequency) / q, 1, 0.04);
      },
      1 / (2 * std::numbers::pi * 30));
}

TEST(Attenuation, LeavesRoomForAStepThatRelease01Allowed) {
  Warnings ignored;
  const std::string text = case_with("duration = 1.5", "duration = 1.5\nstep = 0.01149");
  EXPECT_EQ(parse_case(text + "[attenuation]\nqs = 10\nqp = 10", "a.toml", ignored).time_step,
            0.01149);
}

}  // namespace
}  // namespace starquake::test
