#pragma once

#include "formats/toml_table.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// Gives a survey that has its domain and medium the [[shot]] entries of a case file, with lines,
/// grids and files expanded, and its [survey].
void read_shots(const TomlTable& root, Survey& survey, Warnings& warnings);

}  // namespace starquake
