#pragma once

#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake::test {

/// What a receiver of the scenario would record in an unbounded `material`, in closed form.
Seismogram full_space_seismogram(const Scenario& scenario, const Material& material,
                                 const Receiver& receiver);

}  // namespace starquake::test
