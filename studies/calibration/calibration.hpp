#pragma once

#include "runtime/machine.hpp"
#include "schedulers/planner/rates.hpp"

namespace starquake {

/// Times the real codelets on the cores and on each of the machine's GPUs, in a second or two. It
/// starts StarPU, which must not be running. With `saved_models`, StarPU keeps its own timing of
/// the bus.
Rates measure_rates(const Machine& machine, bool saved_models);

}  // namespace starquake
