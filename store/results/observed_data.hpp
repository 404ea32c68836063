#pragma once

#include <filesystem>

#include "scenario/gradient.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// From a results folder, a SEG-Y file, or files of SAC or miniSEED. The survey must outlive them.
/// Throws InputError.
Observations read_observations(const std::filesystem::path& path, const Survey& survey);

}  // namespace starquake
