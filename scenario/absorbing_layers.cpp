#include "scenario/absorbing_layers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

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

/// The flatter a wave meets a fluid's layer, the more of it returns from the layer's far side. As
/// measured, that is 0.2% where N (N + clearance) is half the path's length, all in cells.
double cells_against_grazing(const Scenario& scenario) {
  const Domain& domain = scenario.domain;
  const Vec3& source = scenario.hypocentre().position;
  double most = 0;
  for (const Receiver& receiver : scenario.receivers) {
    const Vec3& at = receiver.position;
    if (domain.outside_along(at)) continue;
    const double length =
        std::hypot(at[0] - source[0], at[1] - source[1], at[2] - source[2]) / domain.spacing;
    for (int axis = 0; axis < 3; ++axis) {
      const double middle = (at[axis] + source[axis]) / 2;
      const double before =
          scenario.boundaries.cells_before(axis) > 0 ? middle - domain.corner[axis] : HUGE_VAL;
      const double after =
          scenario.boundaries.cells_after() > 0 ? domain.end(axis) - middle : HUGE_VAL;
      const double clearance = std::min(before, after) / domain.spacing;
      if (std::isfinite(clearance))
        most = std::max(most, (std::sqrt(clearance * clearance + 2 * length) - clearance) / 2);
    }
  }
  return most;
}

}  // namespace

void fit_absorbing_layers(Survey& survey) {
  // The cells that a layer needs for each factor e in the length of the waves.
  constexpr double kInSolid = 2.34;
  constexpr double kInFluid = 3.4;
  constexpr double kLeastInFluid = 12;
  Scenario& common = survey.common;
  const double wave = longest_wave(common);
  const Boundaries least;
  common.boundaries.stretch = std::max(least.stretch, 3 * wave);
  if (common.boundaries.has_given_cells) return;

  double cells =
      std::max<double>(least.absorbing_cells, kInSolid * std::log(common.boundaries.stretch));
  if (common.is_acoustic()) {
    cells = std::max(kLeastInFluid, kInFluid * std::log(wave));
    std::vector<Source> all = std::exchange(common.sources, {});  // too many to copy for each shot
    for (std::size_t shot = 0; shot < survey.shots.size(); ++shot)
      cells = std::max(cells, cells_against_grazing(survey.scenario_of(shot)));
    common.sources = std::move(all);
  }
  common.boundaries.absorbing_cells =
      static_cast<int>(std::min<double>(std::ceil(cells), kMaxAbsorbingCells));
}

}  // namespace starquake
