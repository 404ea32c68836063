#include "support/numerics/filters.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace starquake::test {
namespace {

/// The largest difference from `gain` times the cosine, away from its start and its last `spared`
/// samples.
double error_of_resampling(double spacing, double of_nyquist, double gain, int spared) {
  const auto wave = [&](double position) {
    return std::cos(std::numbers::pi * of_nyquist * position / spacing + 1);
  };
  std::vector<double> values(static_cast<std::size_t>(200 * spacing));
  for (std::size_t n = 0; n < values.size(); ++n) values[n] = wave(static_cast<double>(n));
  const std::vector<float> samples =
      Resampler(0.3, spacing, 199, static_cast<int>(values.size()))(values);
  double worst = 0;
  for (int n = 26; n < 199 - spared; ++n)
    worst = std::max(worst, std::abs(samples[n] - gain * wave(0.3 + n * spacing)));
  return worst;
}

TEST(Resampler, KeepsWhatTheNewSamplesHoldAndRemovesTheRest) {
  for (const double spacing : {2.0, 3.7, 40.0}) {
    for (const double kept : {0.0, 0.3, 0.8})
      EXPECT_LE(error_of_resampling(spacing, kept, 1, 26), 2e-4) << spacing << ", " << kept;
    for (const double removed : {1.0, 1.3, 1.9})
      EXPECT_LE(error_of_resampling(spacing, removed, 0, 26), 2e-4) << spacing << ", " << removed;
  }
}

TEST(Resampler, FollowsASlowWaveToItsEnd) {
  for (const double spacing : {0.4, 1.0, 3.7})
    EXPECT_LE(error_of_resampling(spacing, 0.05, 1, 2), 2e-4) << spacing;
}

TEST(Smoothing, HasItsStatedGainAndLeavesTheLastValues) {
  constexpr double kWidth = 7.3;
  for (const double radians : {0.0, 0.4, 1.5, 3.0, 6.0}) {
    std::vector<double> values(200);
    for (int n = 0; n < 200; ++n) values[n] = std::cos(radians / kWidth * n + 1);
    const std::vector<double> smoothed = smooth(values, kWidth);
    const double x = radians * radians / 2;
    for (int n = 50; n < 150; ++n)
      EXPECT_NEAR(smoothed[n], (1 + x + x * x / 2) * std::exp(-x) * values[n], 2e-6) << radians;
    EXPECT_EQ(smoothed.back(), values.back());
  }
}

}  // namespace
}  // namespace starquake::test
