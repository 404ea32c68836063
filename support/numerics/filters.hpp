#pragma once

#include <span>
#include <vector>

namespace starquake {

/// How many periods of its corner frequency the low-pass filter rings before and after a signal. By
/// then it is down to 2e-4.
inline constexpr double kLowPassRinging = 3.5;

/// That of a fourth-order Butterworth filter, forward and backward, at a multiple of its corner.
double low_pass_gain(double frequency);

/// The values that smooth() reaches to each side, for each unit of its width.
inline constexpr double kSmoothingReach = 6;

/// Multiplies the frequency w, in radians per value, by (1 + x + x^2 / 2) / e^x, where x is half
/// the square of w times the width. The values are 0 before the first. The last few stay as they
/// are.
std::vector<double> smooth(std::span<const double> values, double width);
std::vector<double> smooth_transposed(std::span<const double> values, double width);

/// A filter that has no delay, and half its gain at the Nyquist frequency of every nth value. It
/// keeps the band up to 0.7 of that to 4e-4, and leaves as much of all above 1.3.
class AliasFilter {
 public:
  explicit AliasFilter(int nth);

  /// The values that it reaches to each side.
  static int reach(int nth) { return nth > 1 ? kReachInPeriods * nth : 0; }
  /// The values are 0 outside those given. It returns as many more as it reaches.
  [[nodiscard]] std::vector<double> operator()(std::span<const double> values) const;

 private:
  static constexpr int kReachInPeriods = 7;

  std::vector<double> taps_;
};

/// Takes evenly spaced values, which are 0 before the first, to other evenly spaced positions. If
/// those are further apart, it keeps the lowest 80% of the band that they can hold, and removes
/// all that they cannot.
class Resampler {
 public:
  /// Positions count in the `available` values.
  Resampler(double first, double spacing, int count, int available);

  /// The values that a sample takes from each side.
  static double reach(double spacing);

  [[nodiscard]] std::vector<float> operator()(std::span<const double> values) const;
  [[nodiscard]] std::vector<double> transposed(std::span<const double> samples) const;

 private:
  struct Stencil {
    int first = 0;
    std::vector<double> weights;
  };

  static Stencil band_limited(double position, double spacing, int available);

  int available_;
  std::vector<Stencil> stencils_;
};

}  // namespace starquake
