#pragma once

#include <vector>

#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

/// The scenario's quantity at its output times, from every step's readings as [channel][step].
/// `time_offset` is that of the recorded phase.
std::vector<Seismogram> seismograms_from(const std::vector<std::vector<float>>& readings,
                                         const Scenario& scenario, double time_offset, int threads);

}  // namespace starquake
