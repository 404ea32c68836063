#pragma once

#include <optional>

#include "formats/toml_table.hpp"
#include "scenario/scenario.hpp"
#include "support/ranks.hpp"

namespace starquake {

/// Sets the medium of a scenario that has its domain, from a case file's [[layer]] or [model], and
/// [attenuation]. If it has Q, returns the reference frequency.
std::optional<double> read_medium(const TomlTable& root, Scenario& scenario, Warnings& warnings,
                                  const Ranks& ranks);

}  // namespace starquake
