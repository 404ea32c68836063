#pragma once

#include <filesystem>

namespace starquake {

/// FxT begins its file with the host's name and the names of all processes on it. This blanks
/// them, and moves nothing.
void blank_fxt_header(const std::filesystem::path& path);

}  // namespace starquake
