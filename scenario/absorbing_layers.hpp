#pragma once

#include <array>

#include "scenario/survey.hpp"

namespace starquake {

/// Sets the stretch of the layers and, unless the case gives it, their thickness, for the medium
/// and for the sources of all shots. Those must also be in `survey.common`.
void fit_absorbing_layers(Survey& survey);

/// The same, for the stretch that it has.
void fit_absorbing_cells(Survey& survey);

/// Zones part ways where a wave is squeezed to the coarsest one's scale, and what is in the finer
/// ones then echoes. So their layers are thicker: by the first factor where those hold only soft
/// ground, and by the second where they also hold the long waves of rock.
inline constexpr std::array kZonedThickenings{1.3, 2.2};
/// One of those, or 1 for a single zone.
double thickening_for_zones(const Scenario& scenario);

/// The cells that it would have with that factor.
int absorbing_cells(Survey& survey, double thickening);

}  // namespace starquake
