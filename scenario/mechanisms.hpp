#pragma once

#include "scenario/scenario.hpp"

namespace starquake {

/// Gives a scenario with its medium and sources the cheapest mechanisms that keep its seismograms
/// right.
void choose_attenuation(double reference_frequency, Scenario& scenario);

}  // namespace starquake
