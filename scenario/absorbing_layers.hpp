#pragma once

#include "scenario/survey.hpp"

namespace starquake {

/// Sets the stretch of the layers and, unless the case gives it, their thickness, for the medium
/// and for the sources of all shots. Those must also be in `survey.common`.
void fit_absorbing_layers(Survey& survey);

/// The same, for the stretch that it has.
void fit_absorbing_cells(Survey& survey);

/// The cells that it would have with a last zone of that ratio.
int absorbing_cells(Survey& survey, int ratio);

}  // namespace starquake
