#include "scenario/absorbing_layers.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {
namespace {

/// In cells, of the fastest wave at the sources' lowest frequency.
double longest_wave(const Scenario& scenario) {
  // A rupture as a whole is a longer pulse than any of its parts. Separate events are not.
  constexpr double kLongestRupture = 10;
  constexpr double kLongest = 3e5;
  const auto peak_of = [](const Source& source) { return source.time_function.peak_time(); };
  const auto [first, last] = std::ranges::minmax_element(scenario.sources, {}, peak_of);
  const double pulse = 1 / scenario.source_band().low;
  const double spread = scenario.sources.empty() ? 0 : peak_of(*last) - peak_of(*first);
  const double period = std::clamp(2 * spread, pulse, kLongestRupture * pulse);
  return std::min(scenario.medium->bounds().vp_max * period / scenario.domain.spacing, kLongest);
}

}  // namespace

void fit_absorbing_layers(Survey& survey) {
  Scenario& common = survey.common;

  common.boundaries.stretch = std::max(Boundaries::kLeastStretch, 3 * longest_wave(common));
  fit_absorbing_cells(survey);
}

void fit_absorbing_cells(Survey& survey) {
  survey.common.boundaries.absorbing_cells =
      absorbing_cells(survey, survey.common.zoning.widest_ratio());
}

int absorbing_cells(Survey& survey, int ratio) {
  const Scenario& common = survey.common;
  if (common.boundaries.has_given_cells) return common.boundaries.absorbing_cells;
  const double cells = common.physics->waves->absorbing_cells(survey, longest_wave(common), ratio);
  return static_cast<int>(std::min<double>(std::ceil(cells), kMaxAbsorbingCells));
}

}  // namespace starquake
