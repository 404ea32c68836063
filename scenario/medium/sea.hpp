#pragma once

#include <memory>

#include "scenario/medium/medium.hpp"
#include "scenario/terrain/ground.hpp"
#include "support/error.hpp"

namespace starquake {

inline constexpr Material kSeaWater{.vp = 1500, .density = 1025};
/// A fluid with a lower vp is air.
inline constexpr double kSlowestWater = 700;

/// The water that a model has on top of its solid, as `vs = 0`.
struct Sea {
  std::shared_ptr<const Medium> water;
  double depth = 0;      // of a level floor
  Ground::Depths floor;  // of any other
  Place place;
};

}  // namespace starquake
