#pragma once

#include <vector>

#include "formats/toml_table.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// Gives a survey that has its domain the [[receiver]] entries of a case file, with lines, grids
/// and files expanded.
void read_receivers(const TomlTable& root, Survey& survey, Warnings& warnings);

}  // namespace starquake
