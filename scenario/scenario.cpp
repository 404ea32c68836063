#include "scenario/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/lagrange.hpp"

namespace starquake {

void Scenario::set_duration(double duration) {
  output_samples = static_cast<int>(std::floor(duration / output_interval * (1 + 1e-12))) + 1;
  // Step n yields velocities at (n + 1/2) dt, and the last sample needs a centred stencil.
  steps = static_cast<int>(std::floor(duration / time_step - 0.5)) + kLagrangePoints / 2 + 1;
}

double Scenario::max_frequency() const {
  return medium->bounds().vs_min / (kPointsPerWavelength * domain.spacing);
}

double Scenario::moment() const {
  double sum = 0;
  for (const Source& source : sources) {
    sum += source.moment.scalar_moment() * source.time_function.area();
  }
  return sum;
}

double time_step_for(double courant, const Domain& domain, const Medium& medium) {
  return courant * domain.spacing / medium.bounds().vp_max;
}

double default_output_interval(double time_step) {
  const double microseconds = std::floor(time_step * 1e6 * (1 + 1e-12));
  return microseconds >= 1 ? microseconds / 1e6 : time_step;
}

Warnings find_doubts(const Scenario& scenario) {
  Warnings warnings;
  // Each kind of doubt is told once, for the first source that raises it.
  const auto doubt = [&](const auto& applies, const auto& describe) {
    const auto test = [&](const Source& source) { return applies(source.time_function); };
    const auto first = std::find_if(scenario.sources.begin(), scenario.sources.end(), test);
    if (first == scenario.sources.end()) return;
    const auto count = std::count_if(first, scenario.sources.end(), test);
    warnings.push_back(first->place.describe(describe(first->time_function)) +
                       (count > 1 ? fmt::format(" ({} sources in all)", count) : ""));
  };

  const double resolved = scenario.max_frequency();
  doubt([&](const TimeFunction& g) { return g.bandwidth() > resolved; },
        [&](const TimeFunction& g) {
          return fmt::format(
              "the source has energy up to {:.3g} Hz, above the {:.3g} Hz that the grid resolves, "
              "so its highest frequencies will be wrong. Lengthen the time function, or use a "
              "spacing of {:.3g} m.",
              g.bandwidth(), resolved, scenario.domain.spacing * resolved / g.bandwidth());
        });
  const double nyquist = 0.5 / scenario.output_interval;
  doubt([&](const TimeFunction& g) { return std::min(g.bandwidth(), resolved) > nyquist; },
        [&](const TimeFunction& g) {
          return fmt::format("output.interval = {:g} s aliases this source. Use at most {:.3g} s.",
                             scenario.output_interval, 0.5 / std::min(g.bandwidth(), resolved));
        });
  doubt(
      [](const TimeFunction& g) {
        return std::abs(g.integral(0)) > 1e-3 * g.peak() / g.bandwidth();
      },
      [](const TimeFunction&) {
        return "the time function has begun before t = 0, and that part is cut off. Increase "
               "its delay.";
      });
  doubt([&](const TimeFunction& g) { return g.begin() >= scenario.steps * scenario.time_step; },
        [](const TimeFunction&) { return "the source starts after the run has ended."; });

  if (scenario.receivers.empty()) {
    warnings.push_back(Place{scenario.domain.place.file}.describe(
        "there is no [[receiver]], so there will be no seismograms."));
  }
  return warnings;
}

}  // namespace starquake
