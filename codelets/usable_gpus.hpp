#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runtime/machine.hpp"

namespace starquake {

/// Opens a GPU and notes its free memory and whether it is busy, or returns why it cannot be used.
/// Unless `keeps_open`, it closes one that it found closed.
using GpuOpener = std::function<std::optional<std::string>(GpuInfo& gpu, bool keeps_open)>;

/// The real one, which runs a kernel.
std::optional<std::string> open_gpu(GpuInfo& gpu, bool keeps_open);

/// Tries the machine's GPUs until the `wanted` number work, or all of them, and leaves out those
/// that do not. It touches no further one.
void keep_usable_gpus(Machine& machine, std::optional<int> wanted,
                      const GpuOpener& open = open_gpu);

}  // namespace starquake
