#pragma once

#include <vector>

#include "formats/toml_table.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// The [[receiver]] entries of a case file, with lines, grids and files expanded.
std::vector<Receiver> read_receivers(const TomlTable& root, const Domain& domain,
                                     Warnings& warnings);

}  // namespace starquake
