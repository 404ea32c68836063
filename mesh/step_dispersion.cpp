#include "mesh/step_dispersion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "support/numerics/filters.hpp"

namespace starquake {
namespace {

using std::numbers::pi;

constexpr double kFarOrigin = 1 << 22;
constexpr double kFadeWidth = 0.5;      // of the band
constexpr double kLeastQuieting = 1.5;  // steps; a narrower kernel is too coarsely sampled

/// It ends the spectrum gently, between what the grid can hold and the Nyquist frequency.
double taper(double own) { return std::erfc((own - 2.3) / 0.22) / 2; }

/// A sharp edge at that distance from the origin spreads by about this many steps.
double spread_at(double distance) { return Scenario::tail_steps(std::abs(distance)); }

template <class Iterator>
void fade_in(Iterator value, int count) {
  for (int n = 1; n <= count; ++n) *value++ *= std::pow(std::sin(pi / 2 * n / (count + 1)), 2);
}

/// So that the last digits of a transform, where maths libraries differ, change no bit.
void round_to_peak(std::vector<double>& values) {
  double peak = 0;
  for (const double value : values) peak = std::max(peak, std::abs(value));
  if (!std::isnormal(peak)) return;
  const double unit = std::ldexp(1.0, std::ilogb(peak) - 32);
  for (double& value : values) value = std::round(value / unit) * unit + 0.0;
}

double first_peak(const Scenario& scenario) {
  double time = HUGE_VAL;
  for (const Source& source : scenario.sources)
    time = std::min(time, source.time_function.peak_time());
  if (scenario.sources.empty()) return 0;
  return std::clamp<double>(std::round(time / scenario.time_step) + scenario.lead_steps, 0,
                            kMaxSteps);
}

/// Rounding radiates noise of all frequencies from the large velocities around a source, which
/// shows in the acceleration if the source is long. This width of smooth() takes out what lies far
/// above such sources, and changes what the grid resolves by less than 1e-4. It is 0 for other
/// sources.
double quieting_width(const Scenario& scenario) {
  constexpr double kRadians = 0.4;
  const double resolved = scenario.max_frequency();
  const bool are_long = std::ranges::all_of(scenario.sources, [&](const Source& source) {
    return source.time_function.is_smooth() && 2 * source.time_function.bandwidth() <= resolved;
  });
  return are_long && !scenario.initial_state ? kRadians / (2 * pi * resolved * scenario.time_step)
                                             : 0;
}

}  // namespace

StepDispersion::StepDispersion(const Scenario& scenario)
    : origin_(first_peak(scenario)),
      is_kept_(scenario.has_older_scheme),
      quieting_(quieting_width(scenario)),
      corner_(2 * pi * scenario.lowpass.value_or(HUGE_VAL) * scenario.time_step),
      band_(2 * pi * scenario.limiting_speed() * scenario.time_step / scenario.domain.spacing /
            (scenario.physics->waves ? scenario.physics->waves->least_points : 2)) {}

// Above the band the transforms bend no further, or the high frequencies of a late source would
// come ever earlier, and its table would grow with the run.
double StepDispersion::true_frequency(double own) const {
  if (own <= band_) return 2 * std::sin(own / 2);
  const double width = kFadeWidth * band_;
  const double into = std::min(own - band_, width);
  return 2 * std::sin(band_ / 2) + std::cos(band_ / 2) * into -
         std::sin(band_ / 2) / 2 * into * into * (0.5 - into / (6 * width)) +
         slope(own) * (own - band_ - into);
}

double StepDispersion::slope(double own) const {
  if (own <= band_) return std::cos(own / 2);
  const double width = kFadeWidth * band_;
  const double into = std::min(own - band_, width);
  return std::cos(band_ / 2) - std::sin(band_ / 2) / 2 * into * (1 - into / (2 * width));
}

double StepDispersion::own_frequency(double frequency) const {
  double own = frequency;
  for (int n = 0; n < 6; ++n) own -= (true_frequency(own) - frequency) / slope(own);
  return own;
}

const FrequencyWarp& StepDispersion::warp(bool forward, std::size_t inputs, double outputs) const {
  const std::tuple key{forward, FrequencyWarp::size_for(inputs),
                       FrequencyWarp::size_for(static_cast<std::size_t>(outputs) + 1)};
  const auto read = [&](double frequency) -> FrequencyWarp::Reading {
    if (!forward) {
      const double own = std::min(own_frequency(frequency), pi);
      return {own, taper(own)};
    }
    if (is_kept_) return {frequency, taper(frequency) * low_pass_gain(frequency / corner_)};
    // Integrals over a step have lost a little of each frequency.
    const double half = true_frequency(frequency) / 2;
    return {2 * half, taper(frequency) * low_pass_gain(2 * half / corner_) *
                          (half > 0 ? half / std::sin(half) : 1)};
  };
  const std::scoped_lock lock(mutex_);
  return warps_.try_emplace(key, std::get<1>(key), std::get<2>(key), read).first->second;
}

std::pair<double, double> StepDispersion::reach(double first, double end) const {
  const auto moved = [&](double step) { return origin_ + slope(pi) * (step - origin_); };
  return {std::floor(std::min(first, moved(first)) - spread_at(first - origin_)),
          std::ceil(std::max(end, moved(end)) + spread_at(end - origin_))};
}

std::vector<double> StepDispersion::distort(std::span<const double> integrals, double first,
                                            double offset) const {
  const auto [earliest, end] = reach(first, first + static_cast<double>(integrals.size()));
  std::vector<double> values = warp(true, integrals.size(), end - earliest)(
      integrals, first + offset - origin_, earliest + offset - origin_);

  const double area = std::accumulate(values.begin(), values.end(), 0.0);
  values.resize(static_cast<std::size_t>(end - earliest));
  const auto begin = values.begin() + static_cast<std::ptrdiff_t>(std::max(0.0, -earliest));
  *begin = std::accumulate(values.begin(), begin + 1, 0.0);  // what would come before the run
  values.erase(values.begin(), begin);
  // The filter still rings at both ends, where a cut would make the highest frequencies.
  const auto faded = static_cast<int>(std::min(pi / corner_, static_cast<double>(values.size())));
  fade_in(values.begin(), faded);
  fade_in(values.rbegin(), faded);

  // What is lost there is faint, but a static offset counts all of it.
  const double lost = area - std::accumulate(values.begin(), values.end(), 0.0);
  if (const double energy = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
      energy > 0) {
    for (double& value : values) value += lost * value * value / energy;
  }
  round_to_peak(values);
  return values;
}

std::vector<double> StepDispersion::distort_transposed(std::span<const double> by,
                                                       double offset) const {
  const auto [earliest, end] = reach(0, static_cast<double>(by.size()));
  std::vector<double> padded(static_cast<std::size_t>(-earliest));
  padded.insert(padded.end(), by.begin(), by.end());
  std::vector<double> values =
      warp(true, by.size(), end - earliest)
          .transposed(padded, offset - origin_, earliest + offset - origin_);
  values.resize(by.size());
  round_to_peak(values);
  return values;
}

std::pair<const FrequencyWarp&, double> StepDispersion::warp_back(int steps, double offset) const {
  // Both ends move away from the origin, and must not wrap around into the record. A source that
  // peaks long after the record has put nothing into it.
  const double origin = std::min(origin_, 8.0 * steps + kFarOrigin);
  const double growth = (1 / slope(pi) - 1) * std::max(origin, steps - origin);
  return {warp(false, steps, steps + growth + 2 * spread_at(steps + growth)), offset - origin};
}

double StepDispersion::quieting_with(int tail) const {
  const double width = std::min(quieting_, tail / kSmoothingReach);
  return width > kLeastQuieting ? width : 0;
}

std::vector<double> StepDispersion::restore(std::vector<double> readings, int tail,
                                            double offset) const {
  const auto steps = static_cast<int>(readings.size());
  if (is_kept_) return {readings.begin(), readings.end() - tail};
  if (const double width = quieting_with(tail); width > 0) readings = smooth(readings, width);
  fade_in(readings.rbegin(), tail * 3 / 4);
  const auto [back, start] = warp_back(steps, offset);
  std::vector<double> values = back(readings, start, start);
  values.resize(steps - tail);
  round_to_peak(values);
  return values;
}

std::vector<double> StepDispersion::restore_transposed(std::span<const double> by, int tail,
                                                       double offset) const {
  const int steps = static_cast<int>(by.size()) + tail;
  const auto [back, start] = warp_back(steps, offset);
  std::vector<double> values = back.transposed(by, start, start);
  values.resize(steps);
  fade_in(values.rbegin(), tail * 3 / 4);
  if (const double width = quieting_with(tail); width > 0)
    values = smooth_transposed(values, width);
  round_to_peak(values);
  return values;
}

}  // namespace starquake
