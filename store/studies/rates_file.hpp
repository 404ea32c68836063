#pragma once

#include <optional>
#include <string>

#include "schedulers/planner/rates.hpp"

namespace starquake {

/// JSON, in format 1.
std::string format_rates(const Rates& rates);

/// Nothing if the text is damaged or in a later format.
std::optional<Rates> parse_rates(const std::string& text);

}  // namespace starquake
