#pragma once

#include "report/picture.hpp"
#include "scenario/scenario.hpp"
#include "store/results/results.hpp"

namespace starquake {

/// vs in a vertical plane along the domain's longer side, through a point. Its one caption says
/// where.
Picture model_section(const Scenario& scenario, const Vec2& through);

/// The peak velocity, or a blank map without it.
Picture shaking_map(const Scenario& scenario, const PeakMotion& peaks);

/// The speed of the ground in a file of snapshots: at the surface, or else in their first plane.
Picture animation(const Scenario& scenario, const NetcdfFile& file);

}  // namespace starquake
