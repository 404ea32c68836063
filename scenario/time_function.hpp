#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

namespace starquake {

/// g(t), which scales a moment rate or a force.
class TimeFunction {
 public:
  class Shape;

  static TimeFunction gaussian(double sigma, double delay);
  static TimeFunction ricker(double frequency, double delay);
  static TimeFunction triangle(double duration, double delay);
  static TimeFunction brune(double corner_frequency, double delay);
  /// Linear between two values or more, and 0 outside them.
  static TimeFunction sampled(double start, double interval, std::vector<float> values);
  /// The same at rising times.
  static TimeFunction sampled(std::vector<double> times, std::vector<float> values);

  [[nodiscard]] TimeFunction with_unit_peak() const;
  [[nodiscard]] TimeFunction scaled(double factor) const;
  [[nodiscard]] TimeFunction delayed(double seconds) const;
  /// Differs between functions that differ.
  [[nodiscard]] std::uint64_t fingerprint() const;

  [[nodiscard]] double operator()(double time) const;
  /// The integral of g up to `time`.
  [[nodiscard]] double integral(double time) const;
  [[nodiscard]] double area() const;
  [[nodiscard]] double peak() const;
  /// Before begin() and after end(), g is below 1e-13 of its peak.
  [[nodiscard]] double begin() const;
  [[nodiscard]] double end() const;
  /// The frequency below which 99.9% of the energy of g lies, in Hz; an estimate for samples.
  [[nodiscard]] double bandwidth() const;
  /// Whether it is a Gaussian or a Ricker wavelet, whose spectra end soon after that.
  [[nodiscard]] bool is_smooth() const;
  /// A frequency at the low end of what g radiates, in Hz: 1 / (2 pi sigma) for a Gaussian.
  [[nodiscard]] double main_frequency() const;
  [[nodiscard]] double peak_time() const;
  /// None unless it is sampled.
  [[nodiscard]] std::vector<double> sample_times() const;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 in a defaulted comparison
  std::partial_ordering operator<=>(const TimeFunction&) const = default;

 private:
  TimeFunction(std::shared_ptr<const Shape> shape, double width, double delay, double height)
      : shape_(std::move(shape)), width_(width), delay_(delay), height_(height) {}

  // g(t) = height * shape((t - delay) / width)
  std::shared_ptr<const Shape> shape_;
  double width_;
  double delay_;
  double height_;
};

}  // namespace starquake
