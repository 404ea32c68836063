#include "scenario/attenuation.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace starquake::test {
namespace {

constexpr double kTop = 3;  // Hz

template <class Check>
void over_the_band(const Check& check) {
  for (const double q : {15, 18, 25, 40, 100, 600, 10'000}) {
    for (int n = 0; n <= 100; ++n) check(q, kTop * std::pow(Attenuation::kBandRatio, -n / 100.0));
  }
}

TEST(Attenuation, QIsWithinThreePercentOverTheBand) {
  const Attenuation attenuation(1, kTop);
  double worst = 0;
  over_the_band([&](double q, double frequency) {
    const std::complex<double> modulus = attenuation.response(q, frequency);
    worst = std::max(worst, std::abs(modulus.real() / modulus.imag() / q - 1));
  });
  RecordProperty("worst", std::to_string(worst));
  EXPECT_LE(worst, 0.03);
}

TEST(Attenuation, SpeedsFollowKjartanssonFromAnyReferenceFrequency) {
  for (const double reference : {0.01, 1.0, 30.0}) {
    const Attenuation attenuation(reference, kTop);
    over_the_band([&](double q, double frequency) {
      const double speed = attenuation.unrelaxed({2, 1, 1, q, q}).vs /
                           (1.0 / std::sqrt(attenuation.response(q, frequency))).real();
      EXPECT_NEAR(speed / std::pow(frequency / reference, std::atan(1 / q) / std::numbers::pi), 1,
                  0.06 / q)
          << q << ", " << frequency;
    });
  }
}

TEST(Attenuation, EveryMechanismTakesEnergyAndLeavesStiffness) {
  const Attenuation attenuation(1, kTop);
  for (int n = 0; n < 100; ++n) {
    const double q = Attenuation::kLeastQ * std::pow(1.1, n);
    for (int l = 0; l < Attenuation::kMechanisms; ++l) EXPECT_GT(attenuation.weight(l, q), 0) << q;
    EXPECT_GT(attenuation.response(q, 0).real(), 0.3) << q;
  }
}

}  // namespace
}  // namespace starquake::test
