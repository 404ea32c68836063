#pragma once

#include "scenario/scenario.hpp"

namespace starquake {

/// Gives a scenario with its medium and sources the cheapest mechanisms that keep its seismograms
/// right. They leave room for the time step, if the case gives one.
void choose_attenuation(double reference_frequency, Scenario& scenario,
                        std::optional<double> step = {});

}  // namespace starquake
