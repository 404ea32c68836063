#include "support/numerics/filters.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>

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

}  // namespace

double low_pass_gain(double frequency) { return 1 / (1 + std::pow(frequency, 8)); }

std::vector<double> smooth(std::span<const double> values, double width) {
  const auto reach = static_cast<std::ptrdiff_t>(kSmoothingReach * width);
  std::vector<double> taps;
  for (std::ptrdiff_t n = -reach; n <= reach; ++n) {
    const double square = std::pow(static_cast<double>(n) / width, 2);
    taps.push_back((15 + square * (square - 10)) * std::exp(-square / 2));
  }
  const double area = std::accumulate(taps.begin(), taps.end(), 0.0);
  const std::ptrdiff_t end = std::max<std::ptrdiff_t>(0, std::ssize(values) - reach);
  std::vector<double> smoothed(values.begin(), values.end());
  std::fill_n(smoothed.begin(), end, 0.0);
  for (std::ptrdiff_t shift = -reach; shift <= reach; ++shift) {
    const double weight = taps[reach + shift] / area;
    for (std::ptrdiff_t n = std::max<std::ptrdiff_t>(0, -shift); n < end; ++n)
      smoothed[n] += weight * values[n + shift];
  }
  return smoothed;
}

Resampler::Resampler(double first, double spacing, int count, int available) {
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

}  // namespace starquake
