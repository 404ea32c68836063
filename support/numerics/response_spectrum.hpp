#pragma once

// RotD50 (Boore 2010): the median, over all horizontal directions, of the peak pseudo-acceleration
// of a damped oscillator.

#include <array>
#include <span>
#include <vector>

namespace starquake {

/// An oscillator with 5% damping, under central differences in time. With p for its
/// pseudo-acceleration and a for the ground's, a step is
///
///     change -= loss * change + gain * (p + a);  p += change.
///
/// It has the same dispersion as the waves' leapfrog, so it is exact for the solver's own fields.
struct Oscillator {
  Oscillator(double period, double step);

  /// The largest size that p still reaches, once the ground has stopped accelerating.
  [[nodiscard]] double free_peak(double p, double change) const;

  double turn;  // its frequency in radians per step
  double loss;
  double gain;
};

/// Cosines and sines, evenly over half a circle.
std::vector<std::array<double, 2>> half_circle(int directions);

/// An oscillator's state along two horizontal axes.
struct Swing {
  std::array<double, 2> p{};
  std::array<double, 2> change{};
};

/// From the peaks along an even number of directions up to the `last` state. It reorders them.
double median_peak(const Oscillator& oscillator, const Swing& last,
                   std::span<const std::array<double, 2>> directions, std::span<double> peaks);

/// At each period, from two horizontal accelerations that begin at rest and are sampled finely.
std::vector<float> rotd50(std::span<const double> x, std::span<const double> y, double interval,
                          std::span<const double> periods);

}  // namespace starquake
