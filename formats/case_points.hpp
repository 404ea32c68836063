#pragma once

#include <vector>

#include "formats/toml_table.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// The [[source]] entries of a case file.
std::vector<Source> read_sources(const TomlTable& root, const Domain& domain);

/// The [[receiver]] entries of a case file, with lines expanded.
std::vector<Receiver> read_receivers(const TomlTable& root, const Domain& domain);

}  // namespace starquake
