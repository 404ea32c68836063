#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "scenario/scenario.hpp"

namespace starquake {

/// What a run chose for itself when it began. Another release may choose otherwise, but must keep
/// these to go on with it.
struct Beginning {
  double time_step = 0;
  int absorbing_cells = 0;
  std::optional<Attenuation::Frequencies> mechanisms;
  bool has_older_scheme = false;
  bool has_wide_relaxation = true;  // it goes with the mechanisms
  Zoning zoning;
  bool has_older_weights = false;

  bool operator==(const Beginning&) const = default;

  static Beginning of(const Scenario& scenario);
  /// What release 0.1 chose for the same case. It stored its step only among the fingerprints.
  static Beginning in_older_scheme(const Scenario& now,
                                   const std::map<std::string, std::uint64_t>& fingerprints);

  /// Whether its fields mean something else than the scenario's would.
  [[nodiscard]] bool has_other_scheme_than(const Scenario& scenario) const;
  /// Changes only what the case leaves to the program.
  void impose_on(Scenario& scenario) const;
};

/// What its case would give with `coarsen = false`. A given step is kept if it is stable there.
Scenario on_uniform_grid(Scenario scenario);

/// Takes away the filter that the case gets by default, for work that began without one.
void leave_unfiltered(Scenario& scenario);
/// What to tell of a scenario to which that was done.
std::optional<std::string> doubt_of_unfiltered(const Scenario& scenario);

}  // namespace starquake
