#pragma once

#include "api/include/starquake.hpp"
#include "scenario/description.hpp"

namespace starquake {

/// Messages about it name the recipe's members. Throws InputError.
Description describe(const Recipe& recipe);

}  // namespace starquake
