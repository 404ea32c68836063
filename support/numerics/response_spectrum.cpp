#include "support/numerics/response_spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/numerics/filters.hpp"

namespace starquake {
namespace {

constexpr double kDamping = 0.05;
/// The differences are unstable from 2 on. So stiff an oscillator moves with the ground.
constexpr double kStiffestTurn = 1.9;

double along(const std::array<double, 2>& direction, const std::array<double, 2>& vector) {
  return direction[0] * vector[0] + direction[1] * vector[1];
}

}  // namespace

Oscillator::Oscillator(double period, double step)
    : turn(2 * std::numbers::pi * step / period), loss(1), gain(1) {
  if (turn > kStiffestTurn) return;
  // The difference over two steps would otherwise damp too little at the resonance.
  const double damping = kDamping * turn / std::sqrt(1 - turn * turn / 4);
  loss = 2 * damping / (1 + damping);
  gain = turn * turn / (1 + damping);
}

double Oscillator::free_peak(double p, double change) const {
  if (turn > kStiffestTurn) return 0;
  // Times count in radians of the damped motion, which is p cos + sine sin under its decay.
  const double damped = std::sqrt(1 - kDamping * kDamping);
  const double decay = kDamping / damped;
  const double rate = change / (turn * damped);
  const double sine = rate + decay * p;
  double time = std::atan2(rate, p + decay * sine);
  if (time < 0) time += std::numbers::pi;
  return std::exp(-decay * time) * std::abs(p * std::cos(time) + sine * std::sin(time));
}

std::vector<std::array<double, 2>> half_circle(int directions) {
  std::vector<std::array<double, 2>> all(directions);
  for (int n = 0; n < directions; ++n) {
    const double angle = std::numbers::pi * n / directions;
    all[n] = {std::cos(angle), std::sin(angle)};
  }
  return all;
}

double median_peak(const Oscillator& oscillator, const Swing& last,
                   std::span<const std::array<double, 2>> directions, std::span<double> peaks) {
  for (std::size_t n = 0; n < peaks.size(); ++n) {
    const double p = along(directions[n], last.p);
    const double change = along(directions[n], last.change);
    if (std::abs(p) + std::abs(change) / oscillator.turn > peaks[n])
      peaks[n] = std::max(peaks[n], oscillator.free_peak(p, change));
  }
  const auto middle = peaks.begin() + std::ssize(peaks) / 2;
  std::nth_element(peaks.begin(), middle, peaks.end());
  return (*std::max_element(peaks.begin(), middle) + *middle) / 2;
}

std::vector<float> rotd50(std::span<const double> x, std::span<const double> y, double interval,
                          std::span<const double> periods) {
  constexpr int kFiner = 4;
  constexpr int kDirections = 180;
  // A swing gives half of the directions 0.7 of its length, so far shorter ones have no say.
  constexpr double kLeastSquare = 0.45;
  const auto count = static_cast<int>(x.size());
  const Resampler refine(0, 1.0 / kFiner, kFiner * (count - 1) + 1, count);
  const double step = interval / kFiner;
  const std::array ground{refine(x), refine(y)};
  const auto directions = half_circle(kDirections);
  std::vector<std::array<double, 2>> path(ground[0].size());
  std::vector<float> spectrum;
  for (const double period : periods) {
    const Oscillator oscillator(period, step);
    Swing now;
    double longest = 0;
    for (std::size_t n = 0; n < path.size(); ++n) {
      for (const int axis : {0, 1}) {
        now.change[axis] -=
            oscillator.loss * now.change[axis] + oscillator.gain * (now.p[axis] + ground[axis][n]);
        now.p[axis] += now.change[axis];
      }
      path[n] = now.p;
      longest = std::max(longest, along(now.p, now.p));
    }
    std::vector<double> peaks(kDirections);
    for (const std::array<double, 2>& p : path) {
      if (along(p, p) <= kLeastSquare * longest) continue;
      for (int n = 0; n < kDirections; ++n)
        peaks[n] = std::max(peaks[n], std::abs(along(directions[n], p)));
    }
    spectrum.push_back(static_cast<float>(median_peak(oscillator, now, directions, peaks)));
  }
  return spectrum;
}

}  // namespace starquake
