#pragma once

#include <vector>

#include "codelets/equations/equation.hpp"

namespace starquake {

/// Joins a zone to its neighbours; kernels/coupling.hpp tells how. It adds to the zone's phases, of
/// which the velocity is the last, and returns the amendments to that.
std::vector<Amendment> add_interfaces(const Grid& grid, std::vector<Phase>& phases);

}  // namespace starquake
