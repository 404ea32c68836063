#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "scenario/scenario.hpp"

namespace starquake {

/// Reads and validates a case. Throws InputError; adds what is only doubtful to `warnings`.
Scenario read_case(const std::filesystem::path& path, Warnings& warnings);

/// The same for text that `file` names in messages.
Scenario parse_case(std::string_view text, const std::string& file, Warnings& warnings);

}  // namespace starquake
