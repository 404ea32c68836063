#include "support/numerics/frequency_warp.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace starquake {
namespace {

using std::numbers::pi;
using Complex = std::complex<double>;

/// Of the Kaiser-Bessel kernel, on a spectrum that is sampled twice as finely as it must be.
constexpr double kShape = 1.5 * pi;

}  // namespace

std::size_t FrequencyWarp::size_for(std::size_t count) {
  const std::size_t power = std::bit_ceil(std::max<std::size_t>(count, 16));
  return power / 4 * 3 >= count ? power / 4 * 3 : power;
}

FrequencyWarp::FrequencyWarp(std::size_t inputs, std::size_t period,
                             const std::function<Reading(double)>& read)
    : inputs_(inputs), period_(period), forward_(inputs, false), backward_(period, true) {
  const auto count = static_cast<double>(inputs);
  for (std::size_t n = 0; n < inputs; ++n) {
    const double angle = pi * (static_cast<double>(n) / count - 0.5);
    corrections_.push_back(
        1 / std::cyl_bessel_i(0.0, kReach * std::sqrt(kShape * kShape - angle * angle)));
  }
  for (std::size_t n = 0; n < period / 2; ++n) {
    const auto [frequency, gain] =
        read(2 * pi * static_cast<double>(n) / static_cast<double>(period));
    const double at = frequency / pi * count;
    Stencil stencil{frequency, static_cast<int>(at) + 1 - kReach, {}};
    // The output is real, so a frequency stands for its negative too.
    const double scale = (n > 0 ? 2 : 1) * gain / static_cast<double>(period) / pi;
    for (int tap = 0; tap < 2 * kReach; ++tap) {
      const double distance = at - (stencil.first + tap);
      const double root = std::sqrt(std::max(0.0, kReach * kReach - distance * distance));
      stencil.weights[tap] = scale * (root > 0 ? std::sinh(kShape * root) / root : kShape);
    }
    stencils_.push_back(stencil);
  }
}

Complex FrequencyWarp::phase(std::size_t n, double first_input, double first_output) const {
  const std::size_t middle = inputs_ / 2;
  const double own = 2 * pi * static_cast<double>(n) / static_cast<double>(period_);
  return std::polar(1.0, own * first_output -
                             stencils_[n].frequency * (first_input + static_cast<double>(middle)));
}

std::vector<double> FrequencyWarp::operator()(std::span<const double> values, double first_input,
                                              double first_output) const {
  std::vector<double> padded(2 * inputs_);
  for (std::size_t n = 0; n < values.size(); ++n)
    padded[padded_place(n)] = values[n] * corrections_[n];
  std::vector<Complex> room(inputs_ + 2 * std::size_t{kReach} + 1);
  Complex* known = room.data() + kReach;
  forward_.transform_real(padded.data(), known);
  Complex* nyquist = known + inputs_;
  *nyquist = known[0].imag();  // where transform_real() leaves it
  known[0].imag(0);
  for (int n = 1; n <= kReach; ++n) {
    known[-n] = std::conj(known[n]);
    nyquist[n] = std::conj(nyquist[-n]);
  }

  std::vector<Complex> spectrum(period_);
  for (std::size_t n = 0; n < stencils_.size(); ++n) {
    const Stencil& stencil = stencils_[n];
    Complex sum = 0;
    for (int tap = 0; tap < 2 * kReach; ++tap)
      sum += stencil.weights[tap] * known[stencil.first + tap];
    spectrum[n] = sum * phase(n, first_input, first_output);
  }
  std::vector<Complex> signal(period_);
  backward_.transform(spectrum.data(), signal.data());
  std::vector<double> real(period_);
  std::ranges::transform(signal, real.begin(), [](Complex value) { return value.real(); });
  return real;
}

std::vector<double> FrequencyWarp::transposed(std::span<const double> values, double first_input,
                                              double first_output) const {
  std::call_once(padded_is_made_, [&] { padded_.emplace(2 * inputs_, false); });
  std::vector<Complex> signal(values.begin(), values.end());
  signal.resize(period_);
  std::vector<Complex> spectrum(period_);
  backward_.transform(signal.data(), spectrum.data());

  std::vector<Complex> known(2 * inputs_);
  for (std::size_t n = 0; n < stencils_.size(); ++n) {
    const Stencil& stencil = stencils_[n];
    const Complex turned = spectrum[n] * phase(n, first_input, first_output);
    for (int tap = 0, at = stencil.first; tap < 2 * kReach; ++tap, ++at)
      known[at < 0 ? at + std::ssize(known) : at] += stencil.weights[tap] * turned;
  }
  std::vector<Complex> padded(known.size());
  padded_->transform(known.data(), padded.data());
  std::vector<double> inputs(inputs_);
  for (std::size_t n = 0; n < inputs_; ++n)
    inputs[n] = padded[padded_place(n)].real() * corrections_[n];
  return inputs;
}

}  // namespace starquake
