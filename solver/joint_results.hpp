#pragma once

#include "store/results/results.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// Makes the first rank's results those of the job. All ranks call it together.
void gather_results(Results& results, const Machine& machine, const Ranks& ranks);

/// The same for the names in a trace.
TraceKey gather_key(const TraceKey& own, const Ranks& ranks);

}  // namespace starquake
