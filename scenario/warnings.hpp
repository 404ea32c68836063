#pragma once

#include "scenario/scenario.hpp"

namespace starquake {

/// Whether a source has corners or samples, and energy above that frequency.
bool is_too_sharp(const Source& source, double resolved);

/// What is valid in a scenario, but probably not meant.
Warnings warnings_about(const Scenario& scenario);

}  // namespace starquake
