#pragma once

#include <array>
#include <string_view>

#include "scenario/scenario.hpp"

namespace starquake {

inline constexpr std::array<std::string_view, 5> kEquationNames{
    "elastic", "viscoelastic", "acoustic", "acoustic-density", "heat"};

/// The problem that `bench` times: a medium that differs at every point and pseudo-random fields,
/// both functions of the global position alone, under a free surface. `grid` includes the
/// absorbing cells; with none, the sides are closed.
Scenario synthetic_scenario(const std::array<int, 3>& grid, int absorbing_cells, int steps,
                            std::string_view equation = kEquationNames[0]);

}  // namespace starquake
