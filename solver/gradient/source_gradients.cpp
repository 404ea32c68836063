#include "solver/gradient/source_gradients.hpp"

#include <algorithm>
#include <cmath>

#include "support/system/parallel.hpp"

namespace starquake {
namespace {

std::vector<double> times_of(const Scenario& scenario, const Source& source) {
  std::vector<double> times = source.time_function.sample_times();
  for (int n = times.empty() ? 0 : kMaxSteps; n < scenario.output_samples; ++n)
    times.push_back(scenario.first_sample_time() + n * scenario.output_interval);
  return times;
}

/// The transpose of integrate_over_steps(), from the derivatives by a series to those by a function
/// that is linear between its values.
void pull_series(const Scenario& scenario, const StepDispersion& dispersion, SourceTiming timing,
                 std::vector<double> by, SourceGradient& gradient) {
  for (std::size_t n = 0; timing.is_differenced && n + 1 < by.size(); ++n) by[n] -= by[n + 1];
  by = dispersion.distort_transposed(by, timing.offset + 0.5);
  const std::vector<double>& times = gradient.times;
  const auto start_of = [&](std::size_t step) {
    return scenario.time_at(static_cast<double>(step) + timing.offset);
  };
  for (std::size_t piece = 0, step = 0; piece + 1 < times.size() && step < by.size();) {
    const double from = std::max(times[piece], start_of(step));
    const double to = std::min(times[piece + 1], start_of(step + 1));
    if (to > from) {
      const double later = ((from + to) / 2 - times[piece]) / (times[piece + 1] - times[piece]);
      gradient.by_values[piece] += by[step] * (to - from) * (1 - later);
      gradient.by_values[piece + 1] += by[step] * (to - from) * later;
    }
    ++(times[piece + 1] < start_of(step + 1) ? piece : step);
  }
}

}  // namespace

SourceReadings::SourceReadings(const Scenario& scenario, const Adjoints& adjoints, int threads)
    : scenario_(scenario), channels_(scenario.sources.size()) {
  parallel_for(channels_.size(), threads, [&](std::size_t n) {
    const Source& source = scenario.sources[n];
    channels_[n] = adjoints[scenario.zone_of(source)]->channels_of(
        source, channels_.size() > kMostSourcesInGradient);
  });
}

std::vector<Reading> SourceReadings::readings() const {
  std::vector<Reading> all;
  for (std::size_t n = 0; n < channels_.size(); ++n) {
    for (const SourceChannel& channel : channels_[n]) {
      Reading& reading = all.emplace_back();
      for (const ColumnWeights& column : channel.weights)
        reading.emplace_back(scenario_.zone_of(scenario_.sources[n]), column);
    }
  }
  return all;
}

std::vector<SourceGradient> SourceReadings::gradients(
    const std::vector<std::vector<float>>& recorded, double factor, int lag,
    const Adjoints& adjoints, SampleSums& samples) const {
  const StepDispersion dispersion(scenario_);
  const int steps = scenario_.steps;
  std::vector<SourceGradient> all;
  auto next = recorded.begin();
  for (std::size_t n = 0; n < channels_.size(); ++n) {
    const Source& source = scenario_.sources[n];
    const bool is_wanted = channels_.size() <= kMostSourcesInGradient;
    SourceGradient gradient{.times =
                                is_wanted ? times_of(scenario_, source) : std::vector<double>()};
    gradient.by_values.resize(gradient.times.size());
    std::vector<double> derivatives;
    for (const SourceChannel& channel : channels_[n]) {
      std::vector<double> by(steps);
      for (int step = 0; step < steps; ++step) by[step] = (*next)[steps - lag - step] / factor;
      ++next;
      const StepIntegrals series =
          integrate_over_steps(scenario_, dispersion, source, channel.timing);
      double& sum = derivatives.emplace_back();
      for (std::size_t age = 0; age < series.values.size(); ++age)
        sum += series.values[age] * by[series.first_step + age];
      if (channel.part < 0) continue;
      gradient.by_mechanism[channel.part] = sum;
      if (!is_wanted || channel.strength == 0) continue;
      for (double& value : by) value *= channel.strength;
      pull_series(scenario_, dispersion, channel.timing, std::move(by), gradient);
    }
    adjoints[scenario_.zone_of(source)]->take(source, derivatives, samples);
    if (is_wanted) all.push_back(std::move(gradient));
  }
  return all;
}

}  // namespace starquake
