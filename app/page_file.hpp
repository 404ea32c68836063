#pragma once

#include <filesystem>
#include <string>

#include "app/command_line.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

/// Where a command's page goes: to --output, which may name a folder, or else to the `usual` file.
/// Throws InputError rather than replace a file that is not a page of ours.
std::filesystem::path page_file(const CommandLine& line, const std::filesystem::path& usual);

/// Prints the text or the JSON, and writes the page. Throws RunError.
void deliver(const CommandLine& line, const std::string& text, Json json,
             const std::filesystem::path& file, const std::string& html);

}  // namespace starquake
