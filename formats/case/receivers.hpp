#pragma once

#include "scenario/description.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// Gives a survey that has its domain and shots the [[receiver]] entries of a case, with lines,
/// grids and files expanded.
void read_receivers(const Description& keys, Survey& survey, Warnings& warnings);

}  // namespace starquake
