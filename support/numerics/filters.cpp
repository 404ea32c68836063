#include "support/numerics/filters.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>

#include "support/numerics/cloned.hpp"
#include "support/numerics/lagrange.hpp"

namespace starquake {
namespace {

using std::numbers::pi;

/// Up to this spacing, a stable grid carries nothing that could alias.
constexpr double kMostUnfiltered = 1.25;
// Kaiser's window for 80 dB over a tenth of the sampling rate.
constexpr double kKaiserBeta = 7.86;
constexpr double kHalfWidth = 25;  // new samples
constexpr double kCutOff = 0.9;    // of their Nyquist frequency

/// From `reach` before a value on.
std::vector<double> smoothing_taps(std::ptrdiff_t reach, double width) {
  std::vector<double> taps;
  for (std::ptrdiff_t n = -reach; n <= reach; ++n) {
    const double square = std::pow(static_cast<double>(n) / width, 2);
    taps.push_back((15 + square * (square - 10)) * std::exp(-square / 2));
  }
  const double area = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (double& tap : taps) tap /= area;
  return taps;
}

STARQUAKE_CLONED("avx2")
void add_multiple(double* __restrict sums, const double* __restrict values, std::ptrdiff_t count,
                  double factor) {
  for (std::ptrdiff_t n = 0; n < count; ++n) sums[n] += factor * values[n];
}

/// Adds to each sum the values around its place, times the taps. Those beyond the ends are 0.
void convolve(std::span<const double> values, std::span<const double> taps,
              std::span<double> sums) {
  const std::ptrdiff_t reach = std::ssize(taps) / 2;
  for (std::ptrdiff_t shift = -reach; shift <= reach; ++shift) {
    const std::ptrdiff_t first = std::max<std::ptrdiff_t>(0, -shift);
    const std::ptrdiff_t count = std::min(std::ssize(sums), std::ssize(values) - shift) - first;
    if (count > 0) add_multiple(&sums[first], &values[first + shift], count, taps[reach + shift]);
  }
}

}  // namespace

double low_pass_gain(double frequency) { return 1 / (1 + std::pow(frequency, 8)); }

std::vector<double> smooth(std::span<const double> values, double width) {
  const auto reach = static_cast<std::ptrdiff_t>(kSmoothingReach * width);
  const std::ptrdiff_t end = std::max<std::ptrdiff_t>(0, std::ssize(values) - reach);
  std::vector<double> smoothed(values.begin(), values.end());
  std::fill_n(smoothed.begin(), end, 0.0);
  convolve(values, smoothing_taps(reach, width), std::span(smoothed).first(end));
  return smoothed;
}

std::vector<double> smooth_transposed(std::span<const double> values, double width) {
  const auto reach = static_cast<std::ptrdiff_t>(kSmoothingReach * width);
  const std::ptrdiff_t end = std::max<std::ptrdiff_t>(0, std::ssize(values) - reach);
  std::vector<double> spread(values.begin(), values.end());
  std::fill_n(spread.begin(), end, 0.0);
  convolve(values.first(end), smoothing_taps(reach, width), spread);
  return spread;
}

AliasFilter::AliasFilter(int nth) {
  constexpr double kBeta = 6.6;  // of Kaiser's window
  const int most = reach(nth);
  for (int n = -most; n <= most; ++n) {
    const double phase = pi * n / nth;
    taps_.push_back(
        n == 0 ? std::cyl_bessel_i(0.0, kBeta)
               : std::sin(phase) / phase *
                     std::cyl_bessel_i(0.0, kBeta * std::sqrt(1 - 1.0 * n * n / most / most)));
  }
  const double area = std::accumulate(taps_.begin(), taps_.end(), 0.0);
  // As floats, so that the last digits of a maths library change no bit.
  for (double& tap : taps_) tap = static_cast<float>(tap / area);
}

std::vector<double> AliasFilter::operator()(std::span<const double> values) const {
  std::vector<double> filtered(values.size() + taps_.size() / 2);
  convolve(values, taps_, filtered);
  return filtered;
}

Resampler::Resampler(double first, double spacing, int count, int available)
    : available_(available) {
  for (int n = 0; n < count; ++n) {
    const double position = first + n * spacing;
    if (spacing > kMostUnfiltered) {
      stencils_.push_back(band_limited(position, spacing, available));
      continue;
    }
    const Interpolation near = interpolate_at(position, -kLagrangePoints, available);
    const int skipped = std::clamp(-near.first, 0, near.count);
    stencils_.push_back({std::max(0, near.first),
                         {near.weights.begin() + skipped, near.weights.begin() + near.count}});
  }
}

double Resampler::reach(double spacing) {
  return spacing > kMostUnfiltered ? kHalfWidth * spacing : kLagrangePoints / 2.0;
}

Resampler::Stencil Resampler::band_limited(double position, double spacing, int available) {
  const double reach = kHalfWidth * spacing;
  const std::int64_t last = available - 1;
  const auto index = [&](double at) {
    return static_cast<std::int64_t>(std::clamp(at, 0.0, 100.0 * available));
  };
  const std::int64_t begin = std::min(last, index(std::ceil(position - reach)));
  const std::int64_t end = index(position + reach + 1);
  Stencil stencil{static_cast<int>(begin),
                  std::vector<double>(std::clamp(end, begin, last + 1) - begin)};
  const double scale = kCutOff / spacing / std::cyl_bessel_i(0.0, kKaiserBeta);
  for (std::int64_t n = begin; n < end; ++n) {
    const double u = (static_cast<double>(n) - position) / reach;
    const double phase = pi * kCutOff * kHalfWidth * u;
    const double weight = scale * (phase == 0 ? 1 : std::sin(phase) / phase) *
                          std::cyl_bessel_i(0.0, kKaiserBeta * std::sqrt(std::max(0.0, 1 - u * u)));
    if (n <= last) {
      stencil.weights[n - begin] += weight;
      continue;
    }
    // The signal goes on as its mirror image through the last value, which keeps its slope.
    stencil.weights[last - begin] += 2 * weight;
    if (2 * last - n >= begin) stencil.weights[2 * last - n - begin] -= weight;
  }
  return stencil;
}

std::vector<float> Resampler::operator()(std::span<const double> values) const {
  std::vector<float> samples;
  samples.reserve(stencils_.size());
  for (const auto& [first, weights] : stencils_) {
    samples.push_back(static_cast<float>(
        std::inner_product(weights.begin(), weights.end(), values.begin() + first, 0.0)));
  }
  return samples;
}

std::vector<double> Resampler::transposed(std::span<const double> samples) const {
  std::vector<double> values(available_);
  for (std::size_t n = 0; n < samples.size(); ++n) {
    const auto& [first, weights] = stencils_[n];
    add_multiple(values.data() + first, weights.data(), std::ssize(weights), samples[n]);
  }
  return values;
}

}  // namespace starquake
