#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "codelets/equations/acoustic/equation.hpp"
#include "codelets/equations/synthetic.hpp"
#include "scenario/survey.hpp"

namespace starquake::acoustic {
namespace {

Physics::Courant courant(const Scenario& scenario) {
  // Along each axis, the density's term raises the highest eigenvalue by at most this share.
  const MediumBounds bounds = scenario.medium->bounds();
  const double share =
      has_density_term(scenario) ? (std::sqrt(bounds.density_max / bounds.density_min) - 1) / 6 : 0;
  const double raised = std::sqrt(1 + (scenario.medium->layers().empty() ? 3 : 1) * share);
  return {0.39 / raised, 0.43 / raised};  // the scheme's own limit is 0.4342
}

/// The flatter a wave meets a layer, the more of it returns from the layer's far side. As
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

double absorbing_cells(Survey& survey, double longest_wave, int /*ratio*/) {
  constexpr double kLeast = 12;
  constexpr double kPerFactorE = 3.4;  // in the length of the waves
  double cells = std::max(kLeast, kPerFactorE * std::log(longest_wave));
  std::vector<Source> all =
      std::exchange(survey.common.sources, {});  // too many to copy for each shot
  for (std::size_t shot = 0; shot < survey.shots.size(); ++shot)
    cells = std::max(cells, cells_against_grazing(survey.scenario_of(shot)));
  survey.common.sources = std::move(all);
  return cells;
}

std::optional<std::string> doubt_about_layers(int cells) {
  if (cells >= kLeastAcousticCells) return std::nullopt;
  return fmt::format(
      "an acoustic layer of fewer than {} cells must be weak to be stable, so "
      "the edges will reflect.",
      kLeastAcousticCells);
}

std::optional<std::string> fault_of_medium(const MediumBounds& bounds) {
  if (bounds.density_max <= kMaxDensityRatio * bounds.density_min) return std::nullopt;
  return fmt::format(
      "the density runs from {:g} to {:g} kg/m^3, but the acoustic scheme is stable "
      "only within a ratio of {:g}. Check the units; for air, use the free surface.",
      bounds.density_min, bounds.density_max, kMaxDensityRatio);
}

/// A difference of the twelfth order has the first six terms of the series of the arcsine squared.
double differenced(int /*axis*/, double kh) {
  const double base = 4 * std::pow(std::sin(kh / 2), 2);
  double term = base;
  double sum = 0;
  for (int n = 1; n <= 6; ++n) {
    sum += term;
    term *= base * n * n / ((2 * n + 1) * (2 * n + 2));
  }
  return std::sqrt(sum);
}

std::string describe(const Scenario& scenario) {
  if (!has_density_term(scenario)) return "acoustic, constant density";
  const MediumBounds bounds = scenario.medium->bounds();
  return fmt::format("acoustic, density from {:.4g} to {:.4g} kg/m^3", bounds.density_min,
                     bounds.density_max);
}

}  // namespace

const Physics& physics() {
  static const Physics own{
      .name = "acoustic",
      .variants = {"acoustic", "acoustic-density"},
      .number = 1,
      .field = Quantity::pressure,
      .unit = "Pa",
      .materials = {.vs = false, .q = false},
      .points_per_wavelength = 5,
      .waves =
          Physics::Waves{
              .has_pressure_sources = true,
              .closed_sides = "free",
              .keeps_older_layers = true,
              .least_points = 3,
              .absorbing_cells = absorbing_cells,
              .doubt_about_layers = doubt_about_layers,
              .fault_of_medium = fault_of_medium,
              .feels_points = [](const Scenario& scenario) { return !scenario.has_older_scheme; },
              .differenced = differenced,
              // Fitted to the references.
              .local_error = [](double kh) { return 0.003 * std::pow(kh, 6); }},
      .variant_of =
          [](const Scenario& scenario) { return own.variants[has_density_term(scenario) ? 1 : 0]; },
      .courant = courant,
      .other_limit = [](const Scenario& scenario) -> std::string_view {
        return has_density_term(scenario) ? ", with this range of densities," : "";
      },
      .describe = describe,
      .make_synthetic =
          [](std::string_view variant, Scenario& scenario) {
            make_synthetic_scalar(variant != own.name, scenario);
          },
      .make_equation = make<AcousticEquation>};
  return own;
}

}  // namespace starquake::acoustic
