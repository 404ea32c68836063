#pragma once

// The meters that Linux shows under /sys.

#include <filesystem>

#include "energy/meter.hpp"

namespace starquake {

/// RAPL's packages and their DRAM, from the powercap class. On AMD's processors, the zones of a
/// package's dies all show the package's one counter.
Meters find_rapl(const std::filesystem::path& sysfs, bool dies_share_a_counter);

/// A Jetson module's input rail or, where it has none, the rails that make up the module.
Meters find_jetson_rails(const std::filesystem::path& sysfs);

}  // namespace starquake
