#include "mesh/step_integrals.hpp"

#include <algorithm>
#include <cmath>

#include "support/filters.hpp"

namespace starquake {
namespace {

/// The filter sees no more steps of a function than this, unless the run has more.
constexpr int kMostFiltered = 1 << 22;

}  // namespace

StepIntegrals integrate_over_steps(const Scenario& scenario, const Source& source, double offset) {
  const TimeFunction& g = source.time_function;
  const double begin = source.begin();
  const auto step_at = [&](double time, double extra) {
    const double step =
        std::floor(time / scenario.time_step - offset) + scenario.lead_steps + extra;
    return static_cast<int>(std::clamp<double>(step, 0, kMaxSteps));
  };
  StepIntegrals integrals{
      step_at(begin - scenario.ringing(), 0), step_at(g.end() + scenario.ringing(), 1), {}};
  const int first = integrals.first_step;
  const int kept = std::min(integrals.end_step, scenario.steps) - first;
  if (kept <= 0) return integrals;

  std::vector<double> values(
      scenario.lowpass ? std::min(integrals.end_step - first, std::max(kept, kMostFiltered))
                       : kept);
  const auto released_before = [&](int step) {
    return g.integral(std::max(begin, scenario.time_at(step + offset)));
  };
  double released = released_before(first);
  for (int n = 0; n < std::ssize(values); ++n) {
    const double next = released_before(first + n + 1);
    values[n] = next - released;
    released = next;
  }
  if (scenario.lowpass) low_pass(values, *scenario.lowpass * scenario.time_step);
  integrals.values.assign(values.begin(), values.begin() + kept);
  return integrals;
}

}  // namespace starquake
