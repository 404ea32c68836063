#pragma once

// People pass pages and JSON on, and the names of hosts and folders tell who they are.

#include <filesystem>
#include <string>
#include <string_view>

namespace starquake {

/// Stands for the name of the computer whose first rank that is.
std::string node_name(int first_rank);

/// A message with each path cut to its file's own name, and without a failed rank's host.
std::string anonymous(std::string_view message);

/// What to call a run or a case: the last part of its path, unless that is the user's name.
std::string label_of(const std::filesystem::path& path);

}  // namespace starquake
