#pragma once

#include <optional>

#include "scenario/description.hpp"
#include "scenario/scenario.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// Sets the medium and the terrain of a scenario that has its domain, from a case's [[layer]] or
/// [model], [attenuation], [topography] and [ocean]. If it has Q, returns the reference frequency.
std::optional<double> read_medium(const Description& keys, Scenario& scenario, Warnings& warnings,
                                  const Ranks& ranks);

}  // namespace starquake
