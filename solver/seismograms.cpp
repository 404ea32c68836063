#include "solver/seismograms.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/step_dispersion.hpp"
#include "support/numerics/filters.hpp"
#include "support/numerics/response_spectrum.hpp"
#include "support/system/parallel.hpp"

namespace starquake {
namespace {

/// 1 for a quantity that is the sum of its readings in time, and -1 for their difference.
int integrations_for(Quantity quantity) {
  if (quantity == Quantity::acceleration) return -1;
  return quantity == Quantity::velocity || quantity == Quantity::pressure ? 0 : 1;
}

}  // namespace

std::vector<Seismogram> seismograms_from(const std::vector<std::vector<float>>& readings,
                                         const Scenario& scenario, double time_offset,
                                         int threads) {
  if (readings.empty()) return {};
  const Output& output = scenario.output;
  const double dt = scenario.time_step;
  // Sums lie half a step later, and differences half a step earlier. The water's pressure is half
  // a step ahead of its velocity.
  const auto first_of = [&](int integrations) {
    return time_offset + 1 + (output.has_hydrophones ? 0.5 : 0.5 * integrations);
  };
  const int tail = std::max(0, scenario.steps - scenario.steps_in_duration);
  const StepDispersion dispersion(scenario);
  const auto true_values = [&](std::vector<double> values, int integrations) {
    if (integrations > 0) {
      std::partial_sum(values.begin(), values.end(), values.begin());
      for (double& value : values) value *= dt;
    } else if (integrations < 0) {
      std::adjacent_difference(values.begin(), values.end(), values.begin());
      for (double& value : values) value /= dt;
    }
    return dispersion.restore(std::move(values), tail, first_of(integrations));
  };
  const int integrations = integrations_for(output.quantity);
  const Resampler resample(
      (scenario.first_sample_time() - scenario.time_at(first_of(integrations))) / dt,
      scenario.output_interval / dt, scenario.output_samples, scenario.steps - tail);

  std::vector<Seismogram> seismograms(scenario.receivers.size());
  parallel_for(seismograms.size(), threads, [&](std::size_t n) {
    const Receiver& receiver = scenario.receivers[n];
    const auto rates = [&](int c) {
      const std::vector<float>& own = readings[n * output.components() + c];
      return std::vector<double>(own.begin(), own.end());
    };
    Seismogram& seismogram = seismograms[n];
    seismogram = {receiver.name, scenario.first_sample_time(), scenario.output_interval};
    for (int c = 0; c < output.components(); ++c) {
      seismogram.channels.push_back(
          {names_of(output.quantity).components[c], resample(true_values(rates(c), integrations))});
    }
    if (output.has_spectra_at_receivers())
      seismogram.spectrum =
          rotd50(true_values(rates(0), -1), true_values(rates(1), -1), dt, output.periods);
  });
  return seismograms;
}

}  // namespace starquake
