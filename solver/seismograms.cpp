#include "solver/seismograms.hpp"

#include <algorithm>
#include <numeric>

#include "support/numerics/response_spectrum.hpp"
#include "support/system/parallel.hpp"

namespace starquake {
namespace {

int integrations_for(Quantity quantity) {
  if (quantity == Quantity::acceleration) return -1;
  return quantity == Quantity::velocity || quantity == Quantity::pressure ? 0 : 1;
}

}  // namespace

TraceMaker::TraceMaker(const Scenario& scenario, double time_offset)
    : scenario_(scenario),
      time_offset_(time_offset),
      integrations_(integrations_for(scenario.output.quantity)),
      tail_(std::max(0, scenario.steps - scenario.steps_in_duration)),
      dispersion_(scenario),
      resample_((scenario.first_sample_time() - scenario.time_at(first_step(integrations_))) /
                    scenario.time_step,
                scenario.output_interval / scenario.time_step, scenario.output_samples,
                scenario.steps - tail_) {}

// Sums lie half a step later, and differences half a step earlier. The water's pressure is half
// a step ahead of its velocity.
double TraceMaker::first_step(int integrations) const {
  return time_offset_ + 1 + (scenario_.output.has_hydrophones ? 0.5 : 0.5 * integrations);
}

template <class Iterator>
void TraceMaker::integrate(Iterator begin, Iterator end, int integrations) const {
  const double dt = scenario_.time_step;
  if (integrations > 0) {
    std::partial_sum(begin, end, begin);
    std::for_each(begin, end, [dt](double& value) { value *= dt; });
  } else if (integrations < 0) {
    std::adjacent_difference(begin, end, begin);
    std::for_each(begin, end, [dt](double& value) { value /= dt; });
  }
}

std::vector<double> TraceMaker::true_values(std::span<const float> readings,
                                            int integrations) const {
  std::vector<double> values(readings.begin(), readings.begin() + scenario_.steps);
  integrate(values.begin(), values.end(), integrations);
  return dispersion_.restore(std::move(values), tail_, first_step(integrations));
}

std::vector<float> TraceMaker::samples(std::span<const float> readings) const {
  return resample_(true_values(readings, integrations_));
}

std::vector<double> TraceMaker::transposed(std::span<const double> by_samples) const {
  std::vector<double> values = dispersion_.restore_transposed(resample_.transposed(by_samples),
                                                              tail_, first_step(integrations_));
  integrate(values.rbegin(), values.rend(), integrations_);
  return values;
}

std::vector<Seismogram> seismograms_from(const std::vector<std::vector<float>>& readings,
                                         const Scenario& scenario, double time_offset,
                                         int threads) {
  if (readings.empty()) return {};
  const Output& output = scenario.output;
  const TraceMaker maker(scenario, time_offset);
  std::vector<Seismogram> seismograms(scenario.receivers.size());
  parallel_for(seismograms.size(), threads, [&](std::size_t n) {
    const std::span own = std::span(readings).subspan(n * output.components());
    Seismogram& seismogram = seismograms[n];
    seismogram = {scenario.receivers[n].name, scenario.first_sample_time(),
                  scenario.output_interval};
    for (int c = 0; c < output.components(); ++c)
      seismogram.channels.push_back(
          {names_of(output.quantity).components[c], maker.samples(own[c])});
    if (output.has_spectra_at_receivers()) {
      seismogram.spectrum = rotd50(maker.accelerations(own[0]), maker.accelerations(own[1]),
                                   scenario.time_step, output.periods);
    }
  });
  return seismograms;
}

}  // namespace starquake
