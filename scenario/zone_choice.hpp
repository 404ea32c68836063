#pragma once

#include <optional>

#include "scenario/survey.hpp"

namespace starquake {

/// Gives a survey the zones that take the least work and keep the seismograms right;
/// docs/seismology/zones.md has the rules. They leave room for the time step, if the case gives
/// one. The survey's common scenario must have all shots' sources, and its attenuation. It gets the
/// absorbing layers that go with them. Throws InputError if none fit its terrain.
void choose_zoning(Survey& survey, std::optional<double> step = {});

/// The zones of a survey that may not coarsen: none, but for those of its terrain.
Zoning finest_zoning(Survey& survey, std::optional<double> step = {});

}  // namespace starquake
