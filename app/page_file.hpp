#pragma once

#include <filesystem>
#include <string>

#include "app/command_line.hpp"

namespace starquake {

/// Where a command's page goes: to --output, which may name a folder, or else to the `usual` file.
/// Throws InputError rather than replace a file that is not a page of ours.
std::filesystem::path page_file(const CommandLine& line, const std::filesystem::path& usual);

/// Makes its folder too. Throws RunError.
void write_page(const std::filesystem::path& file, const std::string& html);

}  // namespace starquake
