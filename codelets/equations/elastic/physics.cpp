#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "codelets/equations/elastic/differences.hpp"
#include "codelets/equations/elastic/equation.hpp"
#include "codelets/equations/elastic/fields.hpp"
#include "codelets/equations/elastic/terrain/water.hpp"
#include "codelets/equations/synthetic.hpp"
#include "scenario/mechanisms.hpp"
#include "scenario/survey.hpp"

namespace starquake::elastic {
namespace {

Physics::Courant courant(const Scenario& scenario) {
  constexpr double kMost = 0.49;  // the scheme's own limit is 0.4932
  // A difference's far points join the stiffness of rock to the mass of something like air.
  const MediumBounds bounds = scenario.medium->bounds();
  const double share = bounds.density_max / bounds.density_min / 800;
  return {
      std::min(0.45, kMost / std::sqrt(1 + (scenario.medium->layers().empty() ? 3 : 1) * share)),
      kMost};
}

double absorbing_cells(Survey& survey, double /*longest_wave*/, int ratio) {
  constexpr double kPerFactorE = 2.34;  // in the stretch
  return std::max<double>(Boundaries().absorbing_cells,
                          kPerFactorE * std::log(survey.common.boundaries.stretch_for(ratio)));
}

double differenced(int axis, double kh) {
  return 2 * ((axis < 2 ? kHorizontalNear : kVerticalNear) * std::sin(kh / 2) +
              (axis < 2 ? kHorizontalFar : kVerticalFar) * std::sin(1.5 * kh));
}

std::string describe(const Scenario& scenario) {
  if (!scenario.attenuation) return "elastic";
  return fmt::format("Q from {:.3g} by {} mechanisms, speeds at {:g} Hz",
                     scenario.medium->bounds().q_min, scenario.attenuation->mechanisms(),
                     scenario.attenuation->reference_frequency());
}

void make_synthetic(std::string_view variant, Scenario& scenario) {
  Material rock = kSyntheticRock;
  const double q_share = variant == "viscoelastic"        ? 1
                         : variant == "viscoelastic-soft" ? 1.0 / 3
                                                          : 0;
  rock.qp *= q_share;
  rock.qs *= q_share;
  scenario.medium = speckled_medium(rock);
  if (q_share > 0) choose_attenuation(1, scenario);
  scenario.initial_state = [](Field field, int i, int j, std::span<float> column) {
    fill_with_noise(field, i, j, 1, column);
  };
}

}  // namespace

const Physics& physics() {
  static const Physics own{
      .name = "elastic",
      .variants = {"elastic", "viscoelastic", "viscoelastic-soft"},
      .number = 0,
      .field = Quantity::velocity,
      .unit = "m/s",
      .materials =
          {.against_water =
               "= 0 is water, which may only lie on top of the solid, with a sharp floor. Leave "
               "this out of the domain, or set physics = \"acoustic\"."},
      .points_per_wavelength = 8,
      .snapshot_offset = 0.5,  // step n starts from the velocities at (n + 1/2) dt
      .waves =
          Physics::Waves{
              .closed_sides = "rigid",
              .has_zones = true,
              .least_points = 6,
              .surface_wave_share = 0.92,
              .absorbing_cells = absorbing_cells,
              .feels_points = [](const Scenario& scenario) { return scenario.has_sharp_model(); },
              .differenced = differenced,
              // Fitted to the references.
              .local_error = [](double kh) { return 0.03 * std::pow(kh, 3); }},
      .variant_of =
          [](const Scenario& scenario) { return own.variants[scenario.attenuation ? 1 : 0]; },
      .courant = courant,
      .describe = describe,
      .make_synthetic = make_synthetic,
      .make_equation = [](const Scenario& scenario, bool is_split,
                          int zone) -> std::unique_ptr<Equation> {
        if (scenario.zoning.is_water(zone)) return std::make_unique<WaterEquation>(scenario);
        return std::make_unique<ElasticEquation>(scenario, is_split, zone);
      }};
  return own;
}

}  // namespace starquake::elastic
