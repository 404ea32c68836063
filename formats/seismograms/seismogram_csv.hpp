#pragma once

#include <filesystem>
#include <string>

#include "scenario/seismogram.hpp"

namespace starquake {

/// A header of "time" and the channels' names, then one row per sample. Floats read back exactly.
std::string format_seismogram_csv(const Seismogram& seismogram);

/// The seismogram takes the file's name. Throws InputError.
Seismogram read_seismogram_csv(const std::filesystem::path& path);

}  // namespace starquake
