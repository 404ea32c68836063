#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "codelets/equations/elastic/differences.hpp"
#include "codelets/equations/elastic/equation.hpp"
#include "codelets/equations/elastic/fields.hpp"
#include "codelets/equations/synthetic.hpp"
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

double absorbing_cells(Survey& survey, double /*longest_wave*/) {
  constexpr double kPerFactorE = 2.34;  // in the stretch
  return std::max<double>(Boundaries().absorbing_cells,
                          kPerFactorE * std::log(survey.common.boundaries.stretch));
}

double differenced(int axis, double kh) {
  return 2 * ((axis < 2 ? kHorizontalNear : kVerticalNear) * std::sin(kh / 2) +
              (axis < 2 ? kHorizontalFar : kVerticalFar) * std::sin(1.5 * kh));
}

std::string describe(const Scenario& scenario) {
  if (!scenario.attenuation) return "elastic";
  return fmt::format("Q from {:.3g}, speeds at {:g} Hz", scenario.medium->bounds().q_min,
                     scenario.attenuation->reference_frequency());
}

void make_synthetic(std::string_view variant, Scenario& scenario) {
  static constexpr Material kRock = kSyntheticRock;
  const bool has_q = variant == "viscoelastic";
  scenario.medium = speckled_medium(has_q ? kRock : Material{kRock.vp, kRock.vs, kRock.density});
  if (has_q) scenario.attenuation.emplace(1, scenario.source_band());
  scenario.initial_state = [](Field field, int i, int j, std::span<float> column) {
    fill_with_noise(field, i, j, is_velocity(field) ? 1 : kRock.density * kRock.vs, column);
    if (field == SolidField::szz) column[0] = 0;  // the free surface
  };
}

}  // namespace

const Physics& physics() {
  static const Physics own{
      .name = "elastic",
      .variants = {"elastic", "viscoelastic"},
      .number = 0,
      .field = Quantity::velocity,
      .unit = "m/s",
      .materials =
          {.against_water =
               "= 0 is water, which is a fluid that the elastic equation cannot hold. Leave "
               "it out of the domain, or set physics = \"acoustic\"."},
      .points_per_wavelength = 8,
      .snapshot_offset = 0.5,  // velocities lie half a step after the stresses that see them
      .waves = Physics::Waves{
          .closed_sides = "rigid",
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
      .make_equation = make<ElasticEquation>};
  return own;
}

}  // namespace starquake::elastic
