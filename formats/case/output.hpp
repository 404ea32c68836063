#pragma once

#include "scenario/description.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// Sets what a scenario records, and its steps and samples, from a case's [output]. The scenario
/// has its duration, time step, sources and receivers.
void read_output(const Description& description, Scenario& scenario, Warnings& warnings);

}  // namespace starquake
