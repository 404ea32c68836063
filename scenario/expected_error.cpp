#include "scenario/expected_error.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "support/numerics/filters.hpp"

namespace starquake {
namespace {

using std::numbers::pi;

/// What the absorbing layers echo, and what the ground adds where it levels off in them.
constexpr double kEcho = 0.001;
constexpr double kEchoPerSlope = 0.005;

double length_of(const Vec3& path) { return std::hypot(path[0], path[1], path[2]); }

/// The grid's speed over the true one, less 1, for a wave that runs along a path.
double speed_error(const Physics::Waves& waves, const Vec3& path, double kh) {
  Vec3 felt{};
  for (int axis = 0; axis < 3; ++axis)
    felt[axis] = waves.differenced(axis, kh * path[axis] / length_of(path));
  return length_of(felt) / kh - 1;
}

/// Orders paths by their error, which is largest along the axes.
double severity(const Vec3& path) {
  return (std::pow(path[0], 6) + std::pow(path[1], 6) + std::pow(path[2], 6)) /
         std::pow(length_of(path), 5);
}

void keep_worse(std::optional<Vec3>& worst, const std::optional<Vec3>& path) {
  if (path && (!worst || severity(*path) > severity(*worst))) worst = path;
}

/// The size of the spectrum of g at frequencies `step` apart, from half of that.
std::vector<double> spectrum_of(const TimeFunction& g, double step, int count) {
  constexpr double kMostSamples = 1 << 16;
  const double span = g.end() - g.begin();
  const int samples = static_cast<int>(std::clamp(8 * span * step * count, 64.0, kMostSamples));
  std::vector<std::complex<double>> sums(count);
  for (int n = 0; n < samples; ++n) {
    const double from = span * n / samples;
    const double released =
        g.integral(g.begin() + from + span / samples) - g.integral(g.begin() + from);
    const std::complex<double> turn = std::polar(1.0, 2 * pi * step * from);
    std::complex<double> wave = released * std::polar(1.0, pi * step * from);
    for (std::complex<double>& sum : sums) {
      sum += wave;
      wave *= turn;
    }
  }
  std::vector<double> sizes(count);
  std::ranges::transform(sums, sizes.begin(),
                         [](std::complex<double> sum) { return std::abs(sum); });
  return sizes;
}

/// From the box around the sources to a receiver that records.
std::optional<Vec3> worst_path(const Scenario& scenario) {
  if (scenario.sources.empty()) return std::nullopt;
  Vec3 low = scenario.sources[0].position;
  Vec3 high = low;
  for (const Source& source : scenario.sources) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], source.position[axis]);
      high[axis] = std::max(high[axis], source.position[axis]);
    }
  }
  std::optional<Vec3> worst;
  for (const Receiver& receiver : scenario.receivers) {
    const Vec3& at = receiver.position;
    if (!scenario.zone_of(receiver)) continue;
    const auto along = [&](int axis) {
      return std::max({at[axis] - low[axis], high[axis] - at[axis], scenario.domain.spacing});
    };
    keep_worse(worst, Vec3{along(0), along(1), along(2)});
  }
  return worst;
}

/// The source that has the most at high frequencies.
const Source& sharpest_of(const std::vector<Source>& sources) {
  return *std::ranges::max_element(
      sources, {}, [](const Source& source) { return source.time_function.bandwidth(); });
}

double typical_slope(const Scenario& scenario) {
  return scenario.domain.terrain ? scenario.domain.terrain->ground.typical_slope() : 0;
}

/// That of the slowest wave along x and y, in which one on a slope advances by less.
double slowest_on_map(const Scenario& scenario) {
  return scenario.slowest_speed() *
         (scenario.boundaries.free_surface ? scenario.physics->waves->surface_wave_share : 1) /
         std::hypot(1, typical_slope(scenario));
}

double error_of(const Scenario& scenario, const Source& source, const Vec3& path) {
  constexpr int kFrequencies = 200;
  const Physics::Waves& waves = *scenario.physics->waves;
  const double speed = slowest_on_map(scenario);
  const double h = scenario.domain.spacing;
  const double cells =
      std::min(length_of(path), speed * (scenario.duration - scenario.onset())) / h;
  // A far wave is the derivative of a force or of a moment rate, and a velocity that of the wave.
  const Quantity quantity = scenario.output.quantity;
  const int derivatives = quantity == Quantity::acceleration                              ? 2
                          : quantity == Quantity::velocity || scenario.output.is_strain() ? 1
                                                                                          : 0;

  const double step =
      std::min(4 * source.time_function.bandwidth(), speed / (2 * h)) / kFrequencies;
  const std::vector<double> spectrum = spectrum_of(source.time_function, step, kFrequencies);
  double energy = 0;
  double wrong = 0;
  for (int n = 0; n < kFrequencies; ++n) {
    const double frequency = (n + 0.5) * step;
    const double kh = 2 * pi * frequency * h / speed;
    const double passed = low_pass_gain(frequency / scenario.lowpass.value_or(HUGE_VAL));
    const double share = std::pow(spectrum[n] * passed * std::pow(kh, derivatives), 2);
    const double lag = cells * kh * speed_error(waves, path, kh);
    const double local = waves.local_error(kh);
    energy += share;
    wrong += share * std::min(2.0, lag * lag + local * local);  // 2 for unrelated waves
  }
  return std::hypot(energy > 0 ? std::sqrt(wrong / energy) : 0,
                    kEcho + kEchoPerSlope * typical_slope(scenario));
}

}  // namespace

double pulse_error(const Physics::Waves& waves, double kh) {
  double energy = 0;
  double wrong = 0;
  for (int n = 1; n <= 40; ++n) {
    const double u = 0.1 * n;
    const double share = u * u * std::exp(-u * u);
    energy += share;
    wrong += share * std::pow(waves.differenced(0, u * kh) / kh - u, 2);
  }
  return std::sqrt(wrong / energy);
}

double spacing_for(double frequency, double diagonal, const Scenario& scenario) {
  constexpr double kAim = 0.005;  // since the estimate may be half of the truth
  constexpr double kMostRefinement = 2;
  constexpr double kCrossings = 3;  // of the domain by the fastest waves, while the slowest travel
  const Physics& physics = *scenario.physics;
  const TimeFunction gaussian = TimeFunction::gaussian(1, 0);
  const SpeedRange speeds = physics.slow_speeds(scenario.medium->bounds());
  const double slowest = scenario.slowest_speed();
  const double speed = slowest_on_map(scenario);
  const double wavenumber =
      2 * pi * frequency * gaussian.main_frequency() / gaussian.bandwidth() / speed;
  // The duration must not count, since a resumed run may lengthen it.
  const double radians = wavenumber * diagonal * std::min(1.0, kCrossings * slowest / speeds.most);
  const double widest = slowest / (frequency * physics.points_per_wavelength);
  const auto error = [&](double h) {
    // A Gaussian's velocity has its energy around this multiple of its main frequency.
    constexpr double kCentre = 1.5;
    return std::hypot(radians * pulse_error(*physics.waves, wavenumber * h),
                      physics.waves->local_error(kCentre * wavenumber * h));
  };
  double spacing = widest;
  while (spacing * kMostRefinement > widest && error(spacing) > kAim) spacing *= 0.99;
  // Two digits, rounded down.
  const double digits = 1 - std::floor(std::log10(spacing));
  const double scale = std::pow(10.0, std::abs(digits));
  return digits > 0 ? std::floor(spacing * scale) / scale : std::floor(spacing / scale) * scale;
}

std::optional<double> expected_error(const Scenario& scenario) {
  const std::optional<Vec3> path = worst_path(scenario);
  if (!path || scenario.has_older_scheme) return std::nullopt;
  return error_of(scenario, sharpest_of(scenario.sources), *path);
}

std::optional<double> expected_error(const Survey& survey) {
  std::optional<Vec3> worst;
  std::vector<Source> sharpest;
  for (std::size_t shot = 0; shot < survey.shots.size(); ++shot) {
    keep_worse(worst, worst_path(survey.scenario_of(shot)));
    sharpest.push_back(sharpest_of(survey.shots[shot].sources));
  }
  if (!worst) return std::nullopt;
  return error_of(survey.common, sharpest_of(sharpest), *worst);
}

}  // namespace starquake
