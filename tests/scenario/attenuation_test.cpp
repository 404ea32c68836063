#include "scenario/medium/attenuation.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "codelets/equations/synthetic.hpp"
#include "formats/case/case_file.hpp"
#include "scenario/mechanisms.hpp"
#include "tests/helpers/case_text.hpp"
#include "tests/helpers/scenarios.hpp"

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
      for (int l = 0; l < attenuation.mechanisms(); ++l)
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

TEST(Attenuation, AChequerboardHasTheSameQAndOneStiffnessAtItsPulse) {
  const Attenuation two(1, kGaussian, Attenuation::frequencies_for(kGaussian, 2));
  for (const double q : {50, 200, 10'000}) {
    for (const double u : {0.5, 1.0, 1.5, 2.0, 2.5})
      EXPECT_NEAR(q_of(two, q, u * kPulse) / q, 1, 0.1) << q << ", " << u;
    const auto softening = [&](int l) {
      const double ratio = 1.4 * kPulse / two.frequencies()[l];
      return two.weight_per_loss(l, 1 / q) * (1 / (1 + ratio * ratio) - two.offset(l));
    };
    EXPECT_NEAR(softening(0), softening(1), 0.03) << q;
  }
}

TEST(Attenuation, TakesAChequerboardOnlyWhereThatSpoilsNothing) {
  const auto mechanisms = [](int nodes, double q, const std::vector<double>& sigmas) {
    Scenario scenario =
        layered_scenario({nodes, nodes, nodes}, 100, {{0, {5200, 3000, 2600, 2 * q, q}}}, {}, 1);
    for (const double sigma : sigmas)
      scenario.sources.push_back({.time_function = TimeFunction::gaussian(sigma, 0)});
    choose_attenuation(1, scenario);
    return scenario.attenuation->mechanisms();
  };
  EXPECT_EQ(mechanisms(30, 300, {0.2}), 2);
  EXPECT_EQ(mechanisms(30, 60, {0.2}), 3) << "the near field";
  EXPECT_EQ(mechanisms(30, 300, {0.2, 0.6}), 3) << "a broad band";
  EXPECT_EQ(mechanisms(300, 30, {0.065}), 3) << "a low Q";
  EXPECT_EQ(mechanisms(300, 200, {0.2}), 3) << "long paths";
  EXPECT_EQ(mechanisms(300, 600, {0.2}), 2);
  EXPECT_EQ(mechanisms(300, 60, {0.065}), 2) << "the grid's own error is far larger";
  EXPECT_EQ(synthetic_scenario({512, 512, 512}, 0, 1, "viscoelastic").attenuation->mechanisms(), 2);
  EXPECT_EQ(
      synthetic_scenario({512, 512, 512}, 0, 1, "viscoelastic-soft").attenuation->mechanisms(), 3);
}

TEST(Attenuation, LeavesRoomForAStepThatRelease01Allowed) {
  Warnings ignored;
  const std::string text = case_with("duration = 1.5", "duration = 1.5\nstep = 0.01149");
  EXPECT_EQ(parse_case(text + "[attenuation]\nqs = 10\nqp = 10", "a.toml", ignored).time_step,
            0.01149);
}

}  // namespace
}  // namespace starquake::test
