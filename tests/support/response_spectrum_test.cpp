#include "support/numerics/response_spectrum.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace starquake::test {
namespace {

using std::numbers::pi;

/// Of a steady shaking with a period of 1 s, which sets in and ends slowly.
std::vector<float> steady_rotd50(double x, double y, const std::vector<double>& periods) {
  constexpr double kStep = 0.04;
  std::vector<double> along_x;
  std::vector<double> along_y;
  for (int n = 0; n <= 20'000; ++n) {
    const double size = std::pow(std::sin(pi * n / 20'000), 2);
    along_x.push_back(x * size * std::cos(2 * pi * n * kStep));
    along_y.push_back(y * size * std::sin(2 * pi * n * kStep));
  }
  return rotd50(along_x, along_y, kStep, periods);
}

TEST(ResponseSpectrum, OfASteadyShakingIsTheOscillatorsGain) {
  const std::vector<double> periods{1e-4, 0.05, 0.5, 1, 3};
  const std::vector<float> circle = steady_rotd50(1, 1, periods);
  const std::vector<float> line = steady_rotd50(0, 1, periods);
  for (std::size_t n = 0; n < periods.size(); ++n) {
    const double gain = 1 / std::hypot(1 - periods[n] * periods[n], 0.1 * periods[n]);
    EXPECT_NEAR(circle[n] / gain, 1, 1e-3) << periods[n];
    EXPECT_NEAR(line[n] / gain, std::sqrt(0.5), 1e-3) << periods[n];
  }
}

TEST(ResponseSpectrum, CountsTheSwingAfterTheRecordHasEnded) {
  // A kick of 1 m/s, to an oscillator that takes far longer than the record.
  std::vector<double> kick(200);
  for (int n = 0; n < 200; ++n) kick[n] = std::pow(std::sin(pi * n / 200), 2);
  const double frequency = 2 * pi / 500;
  const double peak = frequency * std::exp(-0.05 / std::sqrt(1 - 0.0025) * std::acos(0.05));
  EXPECT_NEAR(rotd50(kick, std::vector<double>(200), 0.01, std::vector{500.0})[0] / peak,
              std::sqrt(0.5), 1e-3);
}

}  // namespace
}  // namespace starquake::test
