#include "mesh/step_integrals.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace starquake {
namespace {

/// No more steps of a function than this are looked at, unless the run has more.
constexpr double kMostSeen = 1 << 22;

}  // namespace

StepIntegrals integrate_over_steps(const Scenario& scenario, const StepDispersion& dispersion,
                                   const Source& source, SourceTiming timing) {
  const double offset = timing.offset;
  const TimeFunction& g = source.time_function;
  const double begin = source.begin();
  const auto step_at = [&](double time) {
    return std::max(0.0, std::floor(time / scenario.time_step - offset) + scenario.lead_steps);
  };
  const auto whole = [](double step) {
    return static_cast<int>(std::clamp<double>(step, 0, kMaxSteps));
  };
  const double first = step_at(begin - scenario.ringing());
  const double end = std::max(first, step_at(g.end() + scenario.ringing())) + 1;
  const auto [earliest, latest] = dispersion.reach(first, end);
  StepIntegrals integrals{whole(earliest), whole(latest + (timing.is_differenced ? 1 : 0)), {}};
  const int kept = std::min(integrals.end_step, scenario.steps) - integrals.first_step;
  if (kept <= 0) return integrals;

  std::vector<double> values(
      static_cast<std::size_t>(std::min(end - first, std::max(2.0 * scenario.steps, kMostSeen))));
  const auto released_before = [&](double step) {
    return g.integral(std::max(begin, scenario.time_at(step + offset)));
  };
  double released = first > 0 ? released_before(first) : g.integral(begin);
  for (std::size_t n = 0; n < values.size(); ++n) {
    const double next = released_before(first + static_cast<double>(n + 1));
    values[n] = next - released;
    released = next;
  }
  values = dispersion.distort(values, first, offset + 0.5);
  if (timing.is_differenced) {
    values.push_back(0);
    std::adjacent_difference(values.begin(), values.end(), values.begin());
  }
  integrals.values.assign(values.begin(), values.begin() + kept);
  return integrals;
}

}  // namespace starquake
