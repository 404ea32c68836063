#pragma once

#include <filesystem>

#include "report/picture.hpp"
#include "scenario/results.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// vs in the vertical plane through the hypocentre, along the domain's longer side.
Picture model_section(const Scenario& scenario);

/// The peak velocity, or a blank map without it.
Picture shaking_map(const Scenario& scenario, const PeakMotion& peaks);

/// The speed of the ground in a file of snapshots: at the surface, or else in their first plane.
Picture animation(const Scenario& scenario, const std::filesystem::path& snapshots);

}  // namespace starquake
