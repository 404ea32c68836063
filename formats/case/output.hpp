#pragma once

#include "scenario/description.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// Sets what the receivers of a scenario record, once it has its terrain.
void read_quantity(const Description& description, Scenario& scenario);

/// Sets what else a scenario records, and its steps and samples, from a case's [output]. The
/// scenario has its duration, time step, sources and receivers.
void read_output(const Description& description, Scenario& scenario, Warnings& warnings);

}  // namespace starquake
