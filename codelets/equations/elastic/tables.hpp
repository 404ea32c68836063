#pragma once

// The numbers that the kernels of a solid and of the water look up.

#include <functional>

#include "codelets/equations/equation.hpp"

namespace starquake {

/// The weights of the differences, and the matrices at the ends. All are over the near weight of
/// their axis, which the material or the stretch carries.
void add_differences(const Grid& grid, Phase& phase);

/// impedance(half, index) need only be right but for a factor.
Equation::EdgeRows edge_rows(const Grid& grid, int axis, int index,
                             const std::function<double(bool, int)>& impedance);

/// How many of the grid's cells an absorbing layer before the domain stands for.
double stretched_cells(const Grid& grid, int axis);

}  // namespace starquake
