#pragma once

// The derivative in z that stays on its own levels. It obeys summation by parts with the weights of
// an interface's closure.

#include "codelets/equations/equation.hpp"

namespace starquake {

/// The coefficient of level `from` in it at level `to`, times that level's closure_weight().
double slide_weight(const Grid& grid, bool half, int to, int from);

/// The share of the top's slope in a level's. The bottom's has the rest.
double top_share(const Grid& grid, bool half, int k);

/// Appends both to the table of a phase that has its couplings; terrain/kernels.hpp has the order.
void add_slides(const Grid& grid, Phase& phase);

}  // namespace starquake
