#include "tests/helpers/full_space.hpp"

#include <cmath>
#include <numbers>

namespace starquake::test {
namespace {

/// The displacement along i at `offset` from a force g(t) along j: Aki & Richards, equation 4.23.
double green(const Material& m, const Vec3& offset, int i, int j, const TimeFunction& g, double t) {
  const double r = std::hypot(offset[0], offset[1], offset[2]);
  const double cosines = offset[i] * offset[j] / (r * r);
  const double delta = i == j ? 1 : 0;
  constexpr int kPieces = 100;
  const double piece = (r / m.vs - r / m.vp) / kPieces;
  double near_field = 0;
  for (int n = 0; n < kPieces; ++n) {
    const double delay = r / m.vp + (n + 0.5) * piece;
    near_field += delay * g(t - delay) * piece;
  }
  return ((3 * cosines - delta) / (r * r) * near_field + cosines / (m.vp * m.vp) * g(t - r / m.vp) +
          (delta - cosines) / (m.vs * m.vs) * g(t - r / m.vs)) /
         (4 * std::numbers::pi * m.density * r);
}

/// A force's velocity is the time derivative of that. A moment rate's is its derivative along the
/// source's position.
double velocity(const Material& m, const Source& source, const Vec3& at, int i, double t) {
  constexpr double kDt = 1e-4;
  constexpr double kDx = 0.1;
  const MomentTensor& M = source.moment;
  const std::array<Vec3, 3> moment{{{M.xx, M.xy, M.xz}, {M.xy, M.yy, M.yz}, {M.xz, M.yz, M.zz}}};
  const auto response = [&](int j, int axis, double shift, double time) {
    Vec3 offset{at[0] - source.position[0], at[1] - source.position[1], at[2] - source.position[2]};
    offset[axis] -= shift;
    return green(m, offset, i, j, source.time_function, time);
  };
  double sum = 0;
  for (int j = 0; j < 3; ++j) {
    sum += source.force[j] * (response(j, 0, 0, t + kDt) - response(j, 0, 0, t - kDt)) / (2 * kDt);
    for (int k = 0; k < 3; ++k) {
      sum += moment[j][k] * (response(j, k, kDx, t) - response(j, k, -kDx, t)) / (2 * kDx);
    }
  }
  return sum;
}

}  // namespace

Seismogram full_space_seismogram(const Scenario& scenario, const Material& material,
                                 const Receiver& receiver) {
  Seismogram seismogram{receiver.name, 0, scenario.output_interval, {{"vx"}, {"vy"}, {"vz"}}};
  for (int i = 0; i < 3; ++i) {
    for (int n = 0; n < scenario.output_samples; ++n) {
      double sum = 0;
      for (const Source& source : scenario.sources) {
        sum += velocity(material, source, receiver.position, i, seismogram.time(n));
      }
      seismogram.channels[i].samples.push_back(static_cast<float>(sum));
    }
  }
  return seismogram;
}

}  // namespace starquake::test
