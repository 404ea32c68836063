#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "scenario/survey.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// Reads and validates a case. Throws InputError; adds what is only doubtful to `warnings`.
/// Ranks read it together.
Scenario read_case(const std::filesystem::path& path, Warnings& warnings,
                   const Ranks& ranks = Ranks::alone());

/// The same for text that `file` names in messages.
Scenario parse_case(std::string_view text, const std::string& file, Warnings& warnings,
                    const Ranks& ranks = Ranks::alone());

/// What a case is read for.
enum class Use : std::uint8_t {
  sources,  // its [[source]] entries, which become one shot without a name
  shot,     // its shots, with the default outputs of a run
  survey,   // its shots
  either    // a survey if it has shots
};

Survey read_survey(const std::filesystem::path& path, Use use, Warnings& warnings,
                   const Ranks& ranks = Ranks::alone());
Survey parse_survey(std::string_view text, const std::string& file, Use use, Warnings& warnings,
                    const Ranks& ranks = Ranks::alone());

/// Throws InputError if the survey has none of that name.
Scenario scenario_of_shot(const Survey& survey, const std::string& shot);

/// The shot of that name, or else the [[source]] entries.
Scenario read_run(const std::filesystem::path& path, const std::optional<std::string>& shot,
                  Warnings& warnings, const Ranks& ranks);

}  // namespace starquake
