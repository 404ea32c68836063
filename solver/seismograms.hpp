#pragma once

#include <span>
#include <vector>

#include "mesh/step_dispersion.hpp"
#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"
#include "support/numerics/filters.hpp"

namespace starquake {

/// Takes a channel's readings, which lie that many steps after their step's end, to the samples of
/// its seismogram. Any after the scenario's steps are left out. From any thread.
class TraceMaker {
 public:
  /// The scenario must outlive it.
  TraceMaker(const Scenario& scenario, double time_offset);

  [[nodiscard]] std::vector<float> samples(std::span<const float> readings) const;
  /// At each step, for a spectrum.
  [[nodiscard]] std::vector<double> accelerations(std::span<const float> readings) const {
    return true_values(readings, -1);
  }
  /// From a misfit's derivatives by the samples to those by the readings.
  [[nodiscard]] std::vector<double> transposed(std::span<const double> by_samples) const;

 private:
  [[nodiscard]] double first_step(int integrations) const;
  /// Sums or differences them in time.
  template <class Iterator>
  void integrate(Iterator begin, Iterator end, int integrations) const;
  [[nodiscard]] std::vector<double> true_values(std::span<const float> readings,
                                                int integrations) const;

  const Scenario& scenario_;
  double time_offset_;
  int integrations_;  // 1 for a quantity that is the sum of its readings, and -1 for their
                      // difference
  int tail_;
  StepDispersion dispersion_;
  Resampler resample_;
};

/// From each step's readings, as [channel][step].
std::vector<Seismogram> seismograms_from(const std::vector<std::vector<float>>& readings,
                                         const Scenario& scenario, double time_offset, int threads);

}  // namespace starquake
