#pragma once

#include <filesystem>

#include "scenario/profile.hpp"

namespace starquake {

/// A .nd or .tvel file, or else a table of layers. `in_km` is what the case says of a table whose
/// headings give no units. Throws InputError.
Profile read_profile(const std::filesystem::path& path, bool in_km);

}  // namespace starquake
