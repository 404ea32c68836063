#pragma once

// Whether `--resume` may replace the finished results in a run's folder.

#include <filesystem>

#include "scenario/scenario.hpp"

namespace starquake {

inline constexpr const char* kOverwriteFile = ".overwrite.json";

/// Records that this run may replace what the folder holds, so that it still may when resumed.
/// Throws RunError.
void note_overwrite(const std::filesystem::path& folder, const Scenario& scenario);
/// Whether such a run of this scenario has begun there, and not ended.
bool is_overwriting(const std::filesystem::path& folder, const Scenario& scenario);

/// Throws InputError unless the scenario's results hold all that those in the folder do. With a
/// checkpoint of its own beside those of another case, it has been allowed to overwrite them.
void refuse_lesser_results(const std::filesystem::path& folder, const Scenario& scenario,
                           bool has_checkpoints);

}  // namespace starquake
