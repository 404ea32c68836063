#pragma once

#include <filesystem>

#include "schedulers/planner/tuning.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

/// With the keys of run.json. What is left to the planner is null.
Json settings_json(const Settings& settings);

/// Throws RunError.
void write_tuning_file(const std::filesystem::path& file, const Tuning& tuning);

/// Throws InputError, also if a value is out of range.
Tuning read_tuning_file(const std::filesystem::path& file);

}  // namespace starquake
