#pragma once

#include <optional>

#include "scenario/description.hpp"
#include "scenario/medium/sea.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// Gives a scenario's domain the ground of a case's [topography], and the levels above z = 0.
void read_topography(const Description& keys, Scenario& scenario, Warnings& warnings);

/// Adds the water of the case's [ocean], or the sea that its model has.
void read_water(const Description& keys, const std::optional<Sea>& sea, Scenario& scenario,
                Warnings& warnings);

/// Over a solid, a source of pressure must lie in the water, and no other may.
void refuse_misplaced_sources(const Survey& survey);

}  // namespace starquake
