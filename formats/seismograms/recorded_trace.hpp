#pragma once

#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "formats/seismograms/channels.hpp"
#include "support/numerics/filters.hpp"

namespace starquake {

/// One channel of an instrument, as a file of the field's has it.
struct RecordedTrace {
  StationCode code;
  std::string channel;
  std::optional<Orientation> orientation;
  std::optional<Instant> reference;  // from which its times count
  double start = 0;                  // s
  double interval = 0;
  std::vector<float> samples;
};

/// Takes traces to the times of a scenario's seismograms, with the filter that those have had.
class TimeFitter {
 public:
  /// The scenario must outlive it.
  explicit TimeFitter(const Scenario& scenario) : scenario_(scenario) {}

  /// It writes those of the `fitted` values that the trace covers.
  void fit(std::span<const float> samples, double start, double interval, std::span<float> fitted);

 private:
  const Scenario& scenario_;
  std::tuple<double, double, std::size_t> last_times_;
  std::optional<Resampler> resampler_;  // for those
};

/// A value of NaN for each sample of each of a scenario's channels.
std::vector<float> no_observations(const Scenario& scenario);
/// The values of one channel among those.
std::span<float> channel_in(std::vector<float>& values, const Scenario& scenario,
                            std::size_t receiver, int component);

}  // namespace starquake
