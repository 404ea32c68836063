#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "runtime/machine.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// Unless it is told otherwise, mpirun ties each rank to one core or one socket, as suits programs
/// without threads. This takes back all the cores that the launcher itself may use.
void undo_default_binding();

/// Ranks that may run on the same cores divide them. The calling thread, and those that it starts,
/// keep to this rank's.
void take_own_cores(const Ranks& ranks);

/// Which of `items` things fall to one of `takers`, from the first to before the second: at least
/// one, which is shared if there are too few.
std::pair<int, int> share_of(int items, int taker, int takers);

/// The GPUs of the rank at `place`, where `seen` has those that each rank of the node sees.
std::vector<GpuInfo> own_gpus(const std::vector<std::vector<GpuInfo>>& seen, std::size_t place);

/// This rank's part of its computer. All ranks call it together.
Machine detect_machine(const Ranks& ranks);

}  // namespace starquake
