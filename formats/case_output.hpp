#pragma once

#include "formats/toml_table.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// Sets what a scenario records, and its steps and samples up to `duration`, from a case file's
/// [output]. The scenario has its time step, sources and receivers.
void read_output(const TomlTable& root, double duration, Scenario& scenario, Warnings& warnings);

}  // namespace starquake
