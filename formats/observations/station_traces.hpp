#pragma once

#include <filesystem>
#include <vector>

#include "scenario/scenario.hpp"

namespace starquake {

/// Whether a file is one of SAC or miniSEED, by its first bytes.
bool holds_traces(const std::filesystem::path& file);

/// A shot's Observations from such a file, or from all in a folder. A trace belongs to the receiver
/// that has its station's code. Throws InputError.
std::vector<float> observed_at_stations(const std::filesystem::path& path,
                                        const Scenario& scenario);

}  // namespace starquake
