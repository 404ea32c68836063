#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/common/dataset.hpp"

namespace starquake {

/// The variable that describes another's map, as CF has it.
std::optional<int> grid_mapping_of(const Dataset& file, int variable);

/// That map as PROJ takes it. CF gives the false easting and northing in the unit of the axes.
/// Throws InputError for a projection that is not known, and names the `crs` of that table.
std::string definition_of(const Dataset& file, int mapping, double metres_per_unit,
                          std::string_view table);

}  // namespace starquake
