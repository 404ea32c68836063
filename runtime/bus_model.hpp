#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "runtime/machine.hpp"

namespace starquake {

/// Where it finds no model of the bus, StarPU opens and times every GPU in sight, even with no
/// worker for it, and aborts on one that is full. This writes a model into StarPU's folder for
/// those, timing only the GPUs in use.
void write_bus_model(const std::filesystem::path& folder, const std::string& tag,
                     const Hardware& seen, std::span<const GpuInfo> in_use);

}  // namespace starquake
