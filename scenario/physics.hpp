#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "scenario/medium/material_rules.hpp"
#include "scenario/output.hpp"
#include "support/text/text.hpp"

namespace starquake {

class Equation;
struct Scenario;
struct Survey;

struct SpeedRange {
  const char* name;
  double Material::*speed;
  double least;
  double most;
};

/// What is known of an equation without a grid: what a case may ask of it, and its limits. Each
/// folder of codelets/equations/ defines one.
struct Physics {
  /// Courant numbers, dt vp / h.
  struct Courant {
    double usual;
    double most;
  };

  /// What an equation that carries waves has besides. Only those can be a case's `physics`.
  struct Waves {
    /// Whether its sources have a `pressure`, in place of a force or a moment.
    bool has_pressure_sources = false;
    const char* closed_sides;  // the case file's word for sides that do not absorb
    /// Whether a run from release 0.1 can go on with what was in its absorbing layers.
    bool keeps_older_layers = false;
    bool has_zones = false;  // otherwise its grid is always uniform
    /// Removing the time step's dispersion is exact down to this many points per wavelength.
    double least_points;
    double surface_wave_share = 1;  // of the slowest body wave's speed

    /// The thickness of the absorbing layers, for waves that are so many cells long, in the
    /// cells of a zone with that ratio.
    double (*absorbing_cells)(Survey& survey, double longest_wave, int ratio);
    /// A warning about a thickness that the case gives.
    std::optional<std::string> (*doubt_about_layers)(int cells) = nullptr;
    /// Why it cannot take a medium.
    std::optional<std::string> (*fault_of_medium)(const MediumBounds& bounds) = nullptr;
    /// Whether a single fast point of a model limits the time step.
    bool (*feels_points)(const Scenario& scenario);
    /// What a difference along an axis takes a wavenumber for. Both are times the spacing.
    double (*differenced)(int axis, double kh);
    /// The error from surfaces, interfaces and interpolation, whatever the distance.
    double (*local_error)(double kh);
  };

  std::string_view name;
  Names variants;        // as `bench --physics` has them
  std::uint64_t number;  // enters fingerprints, so it never changes
  Quantity field;        // that it records
  const char* unit;      // of that; empty for none
  MaterialNeeds materials;
  double points_per_wavelength;
  double snapshot_offset = 0;  // the field in a snapshot lies so many steps after the step's begin
  std::optional<Waves> waves;

  std::string_view (*variant_of)(const Scenario& scenario);
  Courant (*courant)(const Scenario& scenario);
  /// What limits the step beside the speed and the spacing, as a phrase; empty for nothing.
  std::string_view (*other_limit)(const Scenario& scenario) = [](const Scenario&) {
    return std::string_view();
  };
  /// For the plan's summary: its medium, after the speeds, or without waves the equation itself.
  std::string (*describe)(const Scenario& scenario);
  /// Gives a scenario that has its domain the medium and the fields that `bench` times.
  void (*make_synthetic)(std::string_view variant, Scenario& scenario);
  /// For one zone. The scenario must outlive it. If it `is_split`, each part of a step is a phase
  /// of its own.
  std::unique_ptr<Equation> (*make_equation)(const Scenario& scenario, bool is_split, int zone);

  /// Those of its slowest body waves.
  [[nodiscard]] SpeedRange slow_speeds(const MediumBounds& bounds) const {
    return materials.vs ? SpeedRange{"vs", &Material::vs, bounds.vs_min, bounds.vs_max}
                        : SpeedRange{"vp", &Material::vp, bounds.vp_min, bounds.vp_max};
  }
};

}  // namespace starquake
