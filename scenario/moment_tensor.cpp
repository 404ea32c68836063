#include "scenario/moment_tensor.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace starquake {

double MomentTensor::scalar_moment() const {
  return std::hypot(std::hypot(xx, yy, zz) / std::numbers::sqrt2, std::hypot(xy, xz, yz));
}

MomentTensor double_couple(double strike, double dip, double rake, double moment) {
  using std::cos;
  using std::sin;
  constexpr double kRadians = std::numbers::pi / 180;
  const double s = strike * kRadians;
  const double d = dip * kRadians;
  const double r = rake * kRadians;
  const std::array normal{-sin(d) * sin(s), sin(d) * cos(s), -cos(d)};
  const std::array slip{cos(r) * cos(s) + cos(d) * sin(r) * sin(s),
                        cos(r) * sin(s) - cos(d) * sin(r) * cos(s), -sin(r) * sin(d)};
  const auto entry = [&](int a, int b) {
    return moment * (normal[a] * slip[b] + normal[b] * slip[a]);
  };
  return {entry(0, 0), entry(1, 1), entry(2, 2), entry(0, 1), entry(0, 2), entry(1, 2)};
}

double moment_of_magnitude(double magnitude) { return std::pow(10.0, 1.5 * magnitude + 9.1); }

double magnitude_of_moment(double moment) { return (std::log10(moment) - 9.1) / 1.5; }

}  // namespace starquake
