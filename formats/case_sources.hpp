#pragma once

#include "formats/toml_table.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// Adds the [[source]] entries of a case file to a scenario that has its domain and medium. If it
/// has no epoch, it gets the earliest of their files'.
void read_sources(const TomlTable& root, Scenario& scenario, Warnings& warnings);

}  // namespace starquake
