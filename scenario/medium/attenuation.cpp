#include "scenario/medium/attenuation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/numerics/least_squares.hpp"

namespace starquake {
namespace {

using std::numbers::pi;
using Complex = std::complex<double>;

/// The mechanisms that serve a Gaussian pulse best, over its 1 / (2 pi sigma).
constexpr std::array kForGaussian{0.139, 0.879, 5.12};
constexpr std::array kTwoForGaussian{0.335, 3.01};
/// Likewise, where the colours of a chequerboard are equally stiff.
constexpr double kAlike = 1.4;
/// Three cannot cover more than this ratio of pulses. The faster ones then have priority, since
/// they travel more wavelengths.
constexpr double kWidestBand = 4;
constexpr int kTableSteps = 256;
/// The losses at which the polynomials equal the least-squares weights.
constexpr std::array kFittedLosses{1.0 / 100, 1.0 / 12, 1.0 / 5.5};

/// Kjartansson's modulus of a constant Q, over that of the phase speed at the reference frequency.
Complex constant_q(double loss, double over_reference) {
  const double angle = std::atan(loss);
  return std::polar(std::pow(std::cos(angle / 2), 2) * std::pow(over_reference, 2 * angle / pi),
                    angle);
}

/// A frequency of the fit, and the square of its share of a velocity seismogram.
struct Sample {
  double frequency;
  double weight;
};

std::vector<Sample> samples_of(SourceBand band, const Attenuation::Frequencies& mechanisms) {
  constexpr int kSamples = 48;
  const double lowest =
      mechanisms.front() / (mechanisms.size() == 2 ? kTwoForGaussian[0] : kForGaussian[0]);
  const double highest = std::max(lowest, mechanisms.back() / 2);
  band = {std::clamp(band.low, lowest, highest), std::clamp(band.high, lowest, highest)};
  std::vector<Sample> samples;
  for (int n = 0; n <= kSamples; ++n) {
    const double first = kForGaussian[0] * lowest / 2;
    const double frequency = first * std::pow(5 * band.high / first, 1.0 * n / kSamples);
    // Each frequency counts as in the pulse for which it counts most.
    const double u = frequency / std::clamp(frequency / std::sqrt(1.5), band.low, band.high);
    samples.push_back({frequency, u * u * u * std::exp(-u * u)});
  }
  return samples;
}

/// The Y_l that bring the complex modulus nearest to that of a constant Q.
Attenuation::Frequencies fit_weights(const std::vector<Sample>& samples,
                                     const Attenuation::Frequencies& mechanisms, double loss) {
  // The unknowns are the weights times the modulus, and the modulus. Each sample gives an equation
  // for the real part and one for the imaginary.
  std::vector<double> rows;
  std::vector<double> targets;
  for (const auto& [frequency, weight] : samples) {
    const double root = std::sqrt(weight);
    const Complex inverse = root / constant_q(loss, frequency / mechanisms[1]);
    for (const Complex part : {inverse, inverse * Complex(0, -1)}) {
      for (const double mechanism : mechanisms)
        rows.push_back((-part * mechanism / Complex(mechanism, frequency)).real());
      rows.push_back(part.real());
    }
    targets.insert(targets.end(), {root, 0});
  }
  std::vector<double> found = least_squares(rows, targets).solution;
  const double modulus = found.back();
  found.pop_back();
  for (double& weight : found) weight /= modulus;
  return found;
}

}  // namespace

Attenuation::Frequencies Attenuation::frequencies_for(const SourceBand& band, int count) {
  const double low = std::max(band.low, band.high / kWidestBand);
  if (count == 2) return {kTwoForGaussian[0] * low, kTwoForGaussian[1] * band.high};
  return {kForGaussian[0] * low, kForGaussian[1] * std::sqrt(low * band.high),
          kForGaussian[2] * band.high};
}

Attenuation::Attenuation(double reference_frequency, const SourceBand& band,
                         const Frequencies& frequencies)
    : reference_frequency_(reference_frequency),
      frequencies_(frequencies),
      polynomials_(frequencies.size()),
      offsets_(frequencies.size()) {
  const bool is_chequered = at_each_point() == 1;
  const std::vector<Sample> samples = samples_of(band, frequencies);
  std::vector<double> powers;
  std::vector<std::vector<double>> per_loss(mechanisms());
  for (const double loss : kFittedLosses) {
    powers.insert(powers.end(), {1, loss, loss * loss});
    const Frequencies weights = fit_weights(samples, frequencies, loss);
    for (int l = 0; l < mechanisms(); ++l)
      per_loss[l].push_back((is_chequered ? 2 : 1) * weights[l] / loss);
  }
  for (int l = 0; l < mechanisms(); ++l)
    std::ranges::copy(least_squares(powers, per_loss[l]).solution, polynomials_[l].begin());

  if (is_chequered) {
    const double alike = kAlike * std::sqrt(band.low * band.high);
    const auto softening = [&](int l) {
      return per_loss[l][0] / (1 + std::pow(alike / frequencies[l], 2));
    };
    for (const int l : {0, 1})
      offsets_[l] = (softening(l) - softening(1 - l)) / (2 * per_loss[l][0]);
  }
  for (int n = 0; n <= kTableSteps + 1; ++n) {
    const double loss = std::max(1e-6, n / (kLeastQ * kTableSteps));
    double product = 0;
    double norm = 0;
    for (const auto& [frequency, weight] : samples) {
      const Complex ratio =
          response(1 / loss, frequency) / constant_q(loss, frequency / reference_frequency);
      product += weight * ratio.real();
      norm += weight * std::norm(ratio);
    }
    stiffenings_.push_back((product / norm - 1) / loss);
  }
}

double Attenuation::rate(int mechanism) const { return 2 * pi * frequencies_[mechanism]; }

double Attenuation::weight_per_loss(int mechanism, double loss) const {
  const std::array<double, 3>& c = polynomials_[mechanism];
  return c[0] + (c[1] + c[2] * loss) * loss;
}

Complex Attenuation::response(double q, double frequency) const {
  const auto taken = [&](int l) {
    return weight_per_loss(l, 1 / q) / q *
           (frequencies_[l] / Complex(frequencies_[l], frequency) - offsets_[l]);
  };
  // The geometric mean is that of a chequerboard.
  if (at_each_point() == 1) return std::sqrt((1.0 - taken(0)) * (1.0 - taken(1)));
  return 1.0 - taken(0) - taken(1) - taken(2);
}

double Attenuation::stiffening(double loss) const {
  const double position = kTableSteps * std::clamp(kLeastQ * loss, 0.0, 1.0);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(stiffenings_[below], stiffenings_[below + 1],
                   position - static_cast<double>(below));
}

Material Attenuation::unrelaxed(Material material) const {
  material.vp *= std::sqrt(1 + stiffening(1 / material.qp) / material.qp);
  material.vs *= std::sqrt(1 + stiffening(1 / material.qs) / material.qs);
  return material;
}

}  // namespace starquake
