#pragma once

#include <filesystem>

#include "traces/timeline.hpp"

namespace starquake {

/// Turns the folder's FxT file into all the others, and checks that it holds the run's tasks.
/// Throws std::runtime_error, and then leaves only the FxT file.
void finish_trace(const std::filesystem::path& folder, const Results& results);

/// The folder itself if it holds a trace, or else its trace/. Throws InputError.
std::filesystem::path find_trace(const std::filesystem::path& folder);

/// Throws InputError.
Timeline read_trace(const std::filesystem::path& folder);

}  // namespace starquake
