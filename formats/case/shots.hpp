#pragma once

#include "scenario/description.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// Gives a survey that has its domain, medium and duration the [[shot]] entries of a case, with
/// lines, grids and files expanded, and its [survey].
void read_shots(const Description& keys, Survey& survey, Warnings& warnings);

}  // namespace starquake
