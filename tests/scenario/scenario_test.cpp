#include <cmath>
#include <complex>
#include <numbers>

#include "scenario/moment_tensor.hpp"
#include "scenario/seismogram.hpp"
#include "scenario/time_function.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

using std::numbers::pi;

std::vector<TimeFunction> every_shape() {
  return {TimeFunction::gaussian(0.3, 2), TimeFunction::ricker(2, 1),
          TimeFunction::triangle(0.8, 1), TimeFunction::brune(1.5, 0.2)};
}

template <class Function>
auto integrate(const Function& f, double from, double to, int pieces) {
  const double piece = (to - from) / pieces;
  decltype(f(0.0)) sum = 0;
  for (int n = 0; n < pieces; ++n) sum += f(from + (n + 0.5) * piece) * piece;
  return sum;
}

TEST(TimeFunction, FollowsItsFormula) {
  const std::vector<TimeFunction> g = every_shape();
  EXPECT_NEAR(g[0](2.3), std::exp(-0.5) / (0.3 * std::sqrt(2 * pi)), 1e-12);
  const double a = std::pow(pi * 2 * 0.2, 2);
  EXPECT_NEAR(g[1](1.2), (1 - 2 * a) * std::exp(-a), 1e-12);
  EXPECT_NEAR(g[2](1.2), 1.25, 1e-12);
  EXPECT_NEAR(g[3](0.3), 9 * pi * pi * 0.1 * std::exp(-0.3 * pi), 1e-12);
  EXPECT_EQ(g[3](0.19), 0);
}

TEST(TimeFunction, KnowsItsIntegral) {
  for (const TimeFunction& g : every_shape()) {
    for (const double time : {0.9, 1.1, 1.5, 2.2}) {
      EXPECT_NEAR(g.integral(time), integrate(g, -1, time, 20'000), 1e-6);
    }
    EXPECT_NEAR(g.area(), integrate(g, g.begin(), g.end(), 20'000), 1e-6);
  }
}

TEST(TimeFunction, HasAThousandthOfItsEnergyAboveItsBandwidth) {
  for (const TimeFunction& g : every_shape()) {
    const auto power = [&](double hertz) {
      const auto wave = [&](double t) { return g(t) * std::polar(1.0, 2 * pi * hertz * t); };
      return std::norm(integrate(wave, g.begin(), g.end(), 8000));
    };
    const double energy =
        integrate([&](double t) { return g(t) * g(t); }, g.begin(), g.end(), 8000);
    EXPECT_NEAR(2 * integrate(power, 0, g.bandwidth(), 100) / energy, 0.999, 5e-5);
  }
}

TEST(DoubleCouple, IsTheSymmetricProductOfNormalAndSlip) {
  const double strike = 0.7;
  const double dip = 1.1;
  const double rake = -2;
  const std::array along{std::cos(strike), std::sin(strike), 0.0};
  const std::array up_dip{std::cos(dip) * std::sin(strike), -std::cos(dip) * std::cos(strike),
                          -std::sin(dip)};
  const std::array normal{-std::sin(dip) * std::sin(strike), std::sin(dip) * std::cos(strike),
                          -std::cos(dip)};
  const auto slip = [&](int i) { return std::cos(rake) * along[i] + std::sin(rake) * up_dip[i]; };
  const auto entry = [&](int i, int j) {
    return testing::DoubleNear(3 * (normal[i] * slip(j) + normal[j] * slip(i)), 1e-12);
  };

  const MomentTensor m = double_couple(strike * 180 / pi, dip * 180 / pi, rake * 180 / pi, 3);

  EXPECT_THAT((std::array{m.xx, m.yy, m.zz, m.xy, m.xz, m.yz}),
              testing::ElementsAre(entry(0, 0), entry(1, 1), entry(2, 2), entry(0, 1), entry(0, 2),
                                   entry(1, 2)));
  EXPECT_DOUBLE_EQ(m.scalar_moment(), 3);
}

Seismogram sine(double interval, int samples, double amplitude) {
  Seismogram seismogram{"", 0, interval, {{"vx"}}};
  for (int n = 0; n < samples; ++n) {
    seismogram.channels[0].samples.push_back(
        static_cast<float>(amplitude * std::sin(n * interval)));
  }
  return seismogram;
}

TEST(Misfit, InterpolatesToTheReferencesTimes) {
  EXPECT_NEAR(misfit(sine(0.07, 150, 1.05), sine(0.1, 100, 1)), 0.05, 1e-6);
}

TEST(Misfit, RefusesATraceThatEndsEarly) {
  EXPECT_THAT(error_of([] { misfit(sine(0.1, 99, 1), sine(0.1, 100, 1)); }),
              testing::HasSubstr("covers 0 to 9.8 s"));
}

}  // namespace
}  // namespace starquake::test
