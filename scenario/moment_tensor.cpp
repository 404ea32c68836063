#include "scenario/moment_tensor.hpp"

#include <cmath>
#include <numbers>

namespace starquake {
namespace {

using std::cos;
using std::sin;
using Vector = std::array<double, 3>;

constexpr double kRadians = std::numbers::pi / 180;

Vector normal_of(double strike, double dip) {
  const double s = strike * kRadians;
  const double d = dip * kRadians;
  return {-sin(d) * sin(s), sin(d) * cos(s), -cos(d)};
}

MomentTensor couple(const Vector& normal, const Vector& slip, double moment) {
  const auto entry = [&](int a, int b) {
    return moment * (normal[a] * slip[b] + normal[b] * slip[a]);
  };
  return {entry(0, 0), entry(1, 1), entry(2, 2), entry(0, 1), entry(0, 2), entry(1, 2)};
}

}  // namespace

double MomentTensor::scalar_moment() const {
  return std::hypot(std::hypot(xx, yy, zz) / std::numbers::sqrt2, std::hypot(xy, xz, yz));
}

MomentTensor MomentTensor::turned_to(double azimuth) const {
  const double c = cos(azimuth * kRadians);
  const double s = sin(azimuth * kRadians);
  return {c * c * xx + 2 * c * s * xy + s * s * yy,
          s * s * xx - 2 * c * s * xy + c * c * yy,
          zz,
          c * s * (yy - xx) + (c * c - s * s) * xy,
          c * xz + s * yz,
          c * yz - s * xz};
}

void MomentTensor::add(const MomentTensor& other, double factor) {
  using M = MomentTensor;
  for (double M::*entry : {&M::xx, &M::yy, &M::zz, &M::xy, &M::xz, &M::yz})
    this->*entry += factor * other.*entry;
}

MomentTensor from_spherical(const std::array<double, 6>& entries) {
  const auto [rr, tt, pp, rt, rp, tp] = entries;
  return {tt, pp, rr, -tp, rt, -rp};
}

MomentTensor double_couple(double strike, double dip, double rake, double moment) {
  const double s = strike * kRadians;
  const double d = dip * kRadians;
  const double r = rake * kRadians;
  const Vector slip{cos(r) * cos(s) + cos(d) * sin(r) * sin(s),
                    cos(r) * sin(s) - cos(d) * sin(r) * cos(s), -sin(r) * sin(d)};
  return couple(normal_of(strike, dip), slip, moment);
}

MomentTensor opening_crack(double strike, double dip, double volume, double lambda, double mu) {
  const Vector normal = normal_of(strike, dip);
  MomentTensor tensor = couple(normal, normal, mu * volume);
  tensor.add({1, 1, 1}, lambda * volume);
  return tensor;
}

double moment_of_magnitude(double magnitude) { return std::pow(10.0, 1.5 * magnitude + 9.1); }

double magnitude_of_moment(double moment) { return (std::log10(moment) - 9.1) / 1.5; }

}  // namespace starquake
