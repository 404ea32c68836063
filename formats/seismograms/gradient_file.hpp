#pragma once

#include <filesystem>

#include "scenario/gradient.hpp"

namespace starquake {

/// gradient.nc. The scenario has the whole domain. Throws RunError.
void write_gradient(const std::filesystem::path& path, const Scenario& scenario,
                    const Gradient& gradient);

}  // namespace starquake
