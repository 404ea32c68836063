#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "traces/timeline.hpp"

namespace starquake {

/// Turns the folder's FxT file into all the others, and checks that it holds that many tasks, if
/// they are known.
/// Throws std::runtime_error, and then leaves only the FxT file.
void finish_trace(const std::filesystem::path& folder, const TraceKey& key,
                  std::optional<std::int64_t> tasks);

/// Throws InputError.
Timeline read_trace(const std::filesystem::path& folder);

}  // namespace starquake
