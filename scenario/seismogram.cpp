#include "scenario/seismogram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/error.hpp"
#include "support/numerics/lagrange.hpp"

namespace starquake {
namespace {

/// Times in text are rounded, so this close to a sample counts as on it.
constexpr double kSampleTolerance = 1e-3;

double value_at(const Seismogram& seismogram, const Channel& channel, double time) {
  double position = (time - seismogram.start) / seismogram.interval;
  if (std::abs(position - std::round(position)) < kSampleTolerance) position = std::round(position);
  const auto stencil = interpolate_at(position, 0, static_cast<int>(channel.samples.size()));
  double sum = 0;
  for (int a = 0; a < stencil.count; ++a) {
    sum += stencil.weights[a] * channel.samples[stencil.first + a];
  }
  return sum;
}

}  // namespace

double misfit(const Seismogram& trial, const Seismogram& reference) {
  const double trial_end = trial.time(trial.samples() - 1);
  const double reference_end = reference.time(reference.samples() - 1);
  // Runs of one duration at different intervals end less than a sample apart.
  const double slack = (1 - kSampleTolerance) * trial.interval;
  if (reference.start < trial.start - slack || reference_end > trial_end + slack) {
    throw InputError(fmt::format("it covers {:g} to {:g} s, but its reference {:g} to {:g} s",
                                 trial.start, trial_end, reference.start, reference_end));
  }
  double difference = 0;
  double norm = 0;
  for (const Channel& expected : reference.channels) {
    const auto found = std::find_if(trial.channels.begin(), trial.channels.end(),
                                    [&](const Channel& c) { return c.name == expected.name; });
    if (found == trial.channels.end()) {
      throw InputError(fmt::format("it has no '{}' column, but its reference has", expected.name));
    }
    for (std::size_t n = 0; n < expected.samples.size(); ++n) {
      const double value = expected.samples[n];
      difference += std::pow(value_at(trial, *found, reference.time(n)) - value, 2);
      norm += value * value;
    }
  }
  return difference == 0 ? 0 : std::sqrt(difference / norm);
}

}  // namespace starquake
