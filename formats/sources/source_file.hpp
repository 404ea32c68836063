#pragma once

#include <filesystem>
#include <variant>
#include <vector>

#include "formats/sources/event.hpp"
#include "formats/sources/srf_file.hpp"

namespace starquake {

using SourceFile = std::variant<std::vector<Event>, std::vector<Subfault>>;

/// A CMTSOLUTION, NDK, QuakeML or SRF file, whichever it turns out to be. Throws InputError.
SourceFile read_source_file(const std::filesystem::path& path, SlipRates rates, Warnings& warnings);

}  // namespace starquake
