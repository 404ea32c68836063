#pragma once

// The finished results in a run's folder, and whether `--resume` may replace them.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace starquake {

inline constexpr const char* kOverwriteFile = ".overwrite.json";

/// What a folder's run.json says of the run that wrote it; nothing if it is missing or damaged.
struct EarlierRun {
  std::vector<std::filesystem::path> files;  // within the folder
  std::optional<std::string> fingerprint;
  double time_step = 0;
};

EarlierRun earlier_run(const std::filesystem::path& folder);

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
