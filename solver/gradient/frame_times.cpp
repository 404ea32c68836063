#include "solver/gradient/frame_times.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <kissfft/kissfft.hh>
#include <numbers>
#include <numeric>

#include "codelets/equations/equation.hpp"
#include "mesh/step_integrals.hpp"
#include "support/numerics/filters.hpp"
#include "support/numerics/least_squares.hpp"

namespace starquake {
namespace {

using std::numbers::pi;

/// The sources' share in a gradient, by frequency.
class SourceSpectrum {
 public:
  explicit SourceSpectrum(Scenario scenario)
      : size_(FrequencyWarp::size_for(8 * static_cast<std::size_t>(scenario.steps))),
        energy_(size_ / 2) {
    constexpr std::size_t kMostSeen = 16;
    scenario.steps *= 2;  // so that a long source is not cut where it matters
    const StepDispersion dispersion(scenario);
    const std::vector<Source>& sources = scenario.sources;
    const auto bandwidth = [](const Source& source) { return source.time_function.bandwidth(); };
    add(scenario, dispersion, *std::ranges::max_element(sources, {}, bandwidth));
    for (std::size_t n = 0; n < sources.size(); n += (sources.size() - 1) / kMostSeen + 1)
      add(scenario, dispersion, sources[n]);
  }

  [[nodiscard]] std::size_t size() const { return energy_.size(); }
  /// In radians per step.
  [[nodiscard]] double frequency(std::size_t n) const {
    return 2 * pi * static_cast<double>(n) / static_cast<double>(size_);
  }
  [[nodiscard]] double energy(std::size_t n) const { return energy_[n]; }
  /// The first frequency with less than that share of the energy from it on.
  [[nodiscard]] std::size_t end(double share) const {
    const double most = share * std::accumulate(energy_.begin(), energy_.end(), 0.0);
    std::size_t n = size();
    for (double above = 0; n > 1 && (above += energy_[n - 1]) <= most;) --n;
    return n;
  }

 private:
  void add(const Scenario& scenario, const StepDispersion& dispersion, const Source& source) {
    const StepIntegrals series = integrate_over_steps(scenario, dispersion, source, {});
    std::vector<std::complex<double>> values(size_);
    for (int n = 0; n < std::ssize(series.values); ++n) {
      const double late = std::max(0.0, 2.0 * (series.first_step + n) / scenario.steps - 1);
      values[n] = series.values[n] * std::pow(std::cos(pi / 2 * late), 2);
    }
    std::vector<std::complex<double>> spectrum(size_);
    kissfft<double>(size_, false).transform(values.data(), spectrum.data());
    // A velocity's strain has two more factors of the frequency. Far above the band they would only
    // bring out how the function is cut at its start.
    const double knee = 3 * pi * scenario.time_step *
                        std::min(source.time_function.bandwidth(),
                                 scenario.lowpass.value_or(scenario.max_frequency()));
    std::vector<double> own(size());
    for (std::size_t n = 1; n < size(); ++n)
      own[n] = std::norm(spectrum[n]) * std::pow(frequency(n) / (frequency(n) + knee), 4);
    const double all = std::accumulate(own.begin(), own.end(), 0.0);
    for (std::size_t n = 0; all > 0 && n < size(); ++n) energy_[n] += own[n] / all;
  }

  std::size_t size_;
  std::vector<double> energy_;
};

/// By least squares over the band. It is exact in the second order of 1 / Q for one typical Q.
FrameFilter fit_losses(const Scenario& scenario, const Attenuation& attenuation,
                       const SourceSpectrum& spectrum, std::size_t end, int apart) {
  const double q = scenario.medium->bounds().q_min / 0.75;
  double mean = 0;
  double all = 0;
  for (std::size_t n = 0; n < end; ++n) {
    mean += spectrum.energy(n) * spectrum.frequency(n) * apart;
    all += spectrum.energy(n);
  }
  if (all == 0) return {};
  // To a few digits, so that those of a maths library change no bit.
  const auto rounded = [](double value) {
    return static_cast<float>(std::round(value * 4096) / 4096);
  };
  FrameFilter filter{.decays = {rounded(std::exp(-0.15 * mean / all)),
                                rounded(std::exp(-0.9 * mean / all)), -0.7F}};
  std::vector<double> rows;
  std::vector<double> wanted;
  for (std::size_t n = 1; n < end; ++n) {
    const double hertz = spectrum.frequency(n) / (2 * pi * scenario.time_step);
    const std::complex loss =
        q * ((1 + attenuation.stiffening(1 / q) / q) * attenuation.response(q, hertz) - 1.0);
    const std::complex delay = std::polar(1.0, -spectrum.frequency(n) * apart);
    for (const std::complex part : {std::complex(1.0, 0.0), std::complex(0.0, 1.0)}) {
      const std::complex weight = part * std::sqrt(spectrum.energy(n));
      rows.push_back(weight.real());
      for (const double decay : filter.decays)
        rows.push_back((weight * delay / (1.0 - decay * delay)).real());
      wanted.push_back((weight * loss).real());
    }
  }
  const std::vector<double> weights = least_squares(rows, wanted).solution;
  filter.direct = rounded(weights[0]);
  std::transform(weights.begin() + 1, weights.end(), filter.weights, rounded);
  return filter;
}

/// By the polynomial through those six steps.
FrameSpan span_of(int apart) {
  const std::array steps{0, 1, 2, apart, apart + 1, apart + 2};
  FrameSpan span{apart};
  for (int n = 0; n < 6; ++n) {
    double sum = n < std::min(3, apart) ? 1 : 0;
    for (int step = 3; step < apart; ++step) {
      double weight = 1;
      for (int other = 0; other < 6; ++other)
        weight *= other == n ? 1 : 1.0 * (step - steps[other]) / (steps[n] - steps[other]);
      sum += weight;
    }
    (n < 3 ? span.of_earlier : span.of_later)[n % 3] = static_cast<float>(sum);
  }
  return span;
}

}  // namespace

FrameTimes::FrameTimes(const Scenario& scenario) {
  constexpr double kLostShare = 1e-5;
  constexpr double kBandOfNyquist = 0.84;
  constexpr int kFewestFrames = 64;  // or the filter would lengthen both runs much
  const SourceSpectrum spectrum(scenario);
  const std::size_t end = spectrum.end(kLostShare);
  apart = std::max(1, std::min(static_cast<int>(kBandOfNyquist * pi / spectrum.frequency(end)),
                               scenario.steps / kFewestFrames));
  const std::unique_ptr<Equation> equation = make_equation(scenario);
  lag = equation->phases()[equation->recorded()].is_staggered ? 0 : 1;
  steps = scenario.steps + lag + AliasFilter::reach(apart);
  span = span_of(apart);
  if (scenario.attenuation)
    filter = fit_losses(scenario, *scenario.attenuation, spectrum, end, apart);
}

}  // namespace starquake
