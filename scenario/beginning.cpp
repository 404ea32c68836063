#include "scenario/beginning.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "scenario/absorbing_layers.hpp"
#include "scenario/mechanisms.hpp"
#include "scenario/zone_choice.hpp"
#include "support/numerics/hash.hpp"

namespace starquake {
namespace {

constexpr int kOlderCells = 12;
/// The mechanisms lay at the ends and the centre of a band this wide, up to the grid's limit.
constexpr double kOlderBandRatio = 50;

/// Undoes hash_of(hash_rounded(step), lead_steps), for a step within a factor of 2 of the
/// scenario's. With any other count of lead steps, the bits that rounding clears are not 0.
std::optional<double> step_behind(std::uint64_t hash, const Scenario& scenario) {
  constexpr unsigned kRoundedBits = 24;
  for (std::int64_t lead = scenario.lead_steps / 2; lead <= 2 * std::int64_t{scenario.lead_steps};
       ++lead) {
    const std::uint64_t rounded = unmix(unmix(unmix(hash) - lead));
    const auto step = std::bit_cast<double>(rounded << kRoundedBits);
    if (rounded >> (64 - kRoundedBits) == 0 && step > scenario.time_step / 2 &&
        step < 2 * scenario.time_step)
      return step;
  }
  return std::nullopt;
}

void change_step(double time_step, Scenario& scenario) {
  scenario.time_step = time_step;
  if (scenario.longest_default_interval)
    scenario.output_interval =
        default_output_interval(std::min(time_step, *scenario.longest_default_interval));
  scenario.set_duration(scenario.duration);
}

/// With their default step, as far as the case leaves those to the program and they fit.
void rezone(const Zoning& zoning, Scenario& scenario) {
  const bool is_allowed =
      scenario.may_coarsen || (scenario.domain.terrain && zoning.widest_ratio() == 1);
  if (!is_allowed || zoning == scenario.zoning ||
      !zoning.fits(scenario.domain, scenario.boundaries))
    return;
  const Zoning own = std::exchange(scenario.zoning, zoning);
  if (!scenario.has_given_step) return change_step(scenario.default_time_step(), scenario);
  make_room_for_step(scenario.time_step, scenario);
  if (scenario.time_step > scenario.longest_time_step() * (1 + 1e-12)) scenario.zoning = own;
}

}  // namespace

Beginning Beginning::of(const Scenario& scenario) {
  return {scenario.time_step,
          scenario.boundaries.absorbing_cells,
          scenario.attenuation ? std::optional(scenario.attenuation->frequencies()) : std::nullopt,
          scenario.has_older_scheme,
          scenario.has_wide_relaxation,
          scenario.zoning,
          scenario.has_older_weights};
}

Beginning Beginning::in_older_scheme(const Scenario& now,
                                     const std::map<std::string, std::uint64_t>& fingerprints) {
  const Scenario scenario = on_uniform_grid(now);
  const double top = scenario.max_frequency();
  Beginning beginning{
      scenario.time_step, kOlderCells,
      Attenuation::Frequencies{top / kOlderBandRatio, top / std::sqrt(kOlderBandRatio), top}, true};
  beginning.has_older_weights = true;
  const auto stored = fingerprints.find("time steps");
  if (stored != fingerprints.end() && stored->second != scenario.fingerprints().at("time steps"))
    beginning.time_step = step_behind(stored->second, scenario).value_or(scenario.time_step);
  return beginning;
}

bool Beginning::has_other_scheme_than(const Scenario& scenario) const {
  return has_older_weights || zoning != scenario.zoning || mechanisms != of(scenario).mechanisms ||
         has_wide_relaxation != scenario.has_wide_relaxation;
}

void Beginning::impose_on(Scenario& scenario) const {
  scenario.has_older_scheme = has_older_scheme;
  scenario.has_older_weights = has_older_weights;
  if (!scenario.boundaries.has_given_cells) scenario.boundaries.absorbing_cells = absorbing_cells;
  rezone(zoning, scenario);
  if (scenario.attenuation && mechanisms) {
    scenario.attenuation = Attenuation(scenario.attenuation->reference_frequency(),
                                       scenario.source_band(), *mechanisms);
    scenario.has_wide_relaxation = has_wide_relaxation;
  }
  if (scenario.has_given_step || time_step == scenario.time_step ||
      !(time_step > scenario.time_step / 2 && time_step <= scenario.longest_time_step()))
    return;
  change_step(time_step, scenario);
}

Scenario on_uniform_grid(Scenario scenario) {
  if (scenario.zoning.is_uniform()) return scenario;
  Survey survey{std::move(scenario)};
  Scenario& uniform = survey.common;
  uniform.zoning = uniform.domain.terrain ? finest_zoning(survey) : Zoning{};
  fit_absorbing_cells(survey);
  if (uniform.has_given_step) make_room_for_step(uniform.time_step, uniform);
  if (!uniform.has_given_step || uniform.time_step > uniform.longest_time_step() * (1 + 1e-12))
    change_step(uniform.default_time_step(), uniform);
  return std::move(uniform);
}

void leave_unfiltered(Scenario& scenario) {
  if (!scenario.has_default_lowpass) return;
  scenario.lowpass.reset();
  scenario.set_duration(scenario.duration);
}

std::optional<std::string> doubt_of_unfiltered(const Scenario& scenario) {
  if (!scenario.has_default_lowpass || scenario.lowpass) return std::nullopt;
  return "this work began before sharp sources were filtered by default, so it goes on without the "
         "filter. --overwrite starts again with it.";
}

}  // namespace starquake
