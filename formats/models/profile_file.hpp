#pragma once

#include <filesystem>

#include "scenario/medium/profile.hpp"

namespace starquake {

/// A .nd or .tvel file, or else a table of layers. `speed_unit`, in m/s, is what the case says of a
/// table that states none. Throws InputError.
Profile read_profile(const std::filesystem::path& path, double speed_unit,
                     const MaterialRules& rules, const Domain& domain);

}  // namespace starquake
