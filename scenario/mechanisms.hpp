#pragma once

#include "scenario/scenario.hpp"

namespace starquake {

/// Gives a scenario with its medium and sources the cheapest mechanisms that keep its seismograms
/// right.
void choose_attenuation(double reference_frequency, Scenario& scenario);

/// Lowers them if a time step would otherwise be unstable.
void make_room_for_step(double step, Scenario& scenario);

}  // namespace starquake
