#pragma once

#include <filesystem>

#include "formats/common/dataset.hpp"
#include "scenario/time_function.hpp"

namespace starquake {

/// A SAC file, or a table of times and one more column. Throws InputError.
TimeFunction read_time_function_file(const std::filesystem::path& path);
/// The same from two lists, "time" and "value".
TimeFunction read_time_function(const Dataset& lists);

}  // namespace starquake
