#include "formats/seismograms/recorded_trace.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {

void TimeFitter::fit(std::span<const float> samples, double start, double interval,
                     std::span<float> fitted) {
  constexpr double kRounding = 0.01;  // of a sample, for headers that have few digits
  // Our samples' places among the trace's.
  const double spacing = scenario_.output_interval / interval;
  const double origin = (scenario_.first_sample_time() - start) / interval;
  const auto count = static_cast<double>(fitted.size());
  const bool is_aligned =
      std::abs(origin - std::round(origin)) + count * std::abs(spacing - 1) < kRounding;
  // A filter takes the trace for 0 before its start, which only the time before the source is.
  const double unsure = is_aligned || origin >= -1 ? 0 : Resampler::reach(spacing);
  const auto place = [&](double at) {
    return static_cast<std::ptrdiff_t>(std::clamp(at, 0.0, count));
  };
  const std::ptrdiff_t begin = place(std::ceil((unsure - kRounding - origin) / spacing));
  const std::ptrdiff_t end = place(
      std::floor((static_cast<double>(samples.size()) - 1 + kRounding - origin) / spacing) + 1);
  if (begin >= end) return;
  const double first = origin + static_cast<double>(begin) * spacing;
  if (is_aligned) {
    std::copy_n(samples.begin() + std::lround(first), end - begin, fitted.begin() + begin);
    return;
  }
  if (const std::tuple times{start, interval, samples.size()};
      !resampler_ || times != last_times_) {
    resampler_.emplace(first, spacing, static_cast<int>(end - begin),
                       static_cast<int>(samples.size()));
    last_times_ = times;
  }
  std::ranges::copy((*resampler_)(std::vector<double>(samples.begin(), samples.end())),
                    fitted.begin() + begin);
}

std::vector<float> no_observations(const Scenario& scenario) {
  std::vector<float> values(
      scenario.receivers.size() * scenario.output.components() * scenario.output_samples, NAN);
  return values;
}

std::span<float> channel_in(std::vector<float>& values, const Scenario& scenario,
                            std::size_t receiver, int component) {
  const std::size_t samples = scenario.output_samples;
  return std::span(values).subspan((receiver * scenario.output.components() + component) * samples,
                                   samples);
}

}  // namespace starquake
