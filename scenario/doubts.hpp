#pragma once

#include "scenario/scenario.hpp"

namespace starquake {

/// What is valid in a scenario, but probably not meant.
Warnings find_doubts(const Scenario& scenario);

}  // namespace starquake
