#pragma once

// How a sea is cut into levels; docs/seismology/terrain.md has the rules.

#include <optional>

#include "scenario/scenario.hpp"

namespace starquake {

/// The zoning that a scenario's terrain leaves to be completed: the water's zone, if there is a
/// sea, and the ground's nominal depth.
Zoning zoning_of_terrain(const Scenario& scenario);

/// Lets the water's levels come as close together in the shallows as the time step bears: the given
/// one, or else nearly that of the scenario's zoning, which is complete.
void thin_water(Scenario& scenario, std::optional<double> step);

}  // namespace starquake
