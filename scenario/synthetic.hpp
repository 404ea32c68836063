#pragma once

#include <array>

#include "scenario/scenario.hpp"

namespace starquake {

/// The problem that `bench` times: a medium that differs at every point and pseudo-random fields,
/// both functions of the global position alone, under a free surface. `grid` includes the
/// absorbing cells; with none, the sides are rigid.
Scenario synthetic_scenario(const std::array<int, 3>& grid, int absorbing_cells, int steps,
                            bool viscoelastic = false);

}  // namespace starquake
