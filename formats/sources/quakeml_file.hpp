#pragma once

#include <filesystem>
#include <vector>

#include "formats/sources/event.hpp"

namespace starquake {

/// Each event's preferred moment tensor, or else its fault plane and moment. Throws InputError.
std::vector<Event> read_quakeml(const std::filesystem::path& path);

}  // namespace starquake
