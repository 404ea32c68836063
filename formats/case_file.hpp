#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "scenario/scenario.hpp"
#include "support/ranks.hpp"

namespace starquake {

/// Reads and validates a case. Throws InputError; adds what is only doubtful to `warnings`.
/// Ranks read it together.
Scenario read_case(const std::filesystem::path& path, Warnings& warnings,
                   const Ranks& ranks = Ranks::alone());

/// The same for text that `file` names in messages.
Scenario parse_case(std::string_view text, const std::string& file, Warnings& warnings,
                    const Ranks& ranks = Ranks::alone());

}  // namespace starquake
