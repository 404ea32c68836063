#pragma once

#include <memory>

#include "scenario/medium/medium.hpp"
#include "scenario/terrain/ground.hpp"

namespace starquake {

/// A ground that is not the plane z = 0, and the sea on it.
struct Terrain {
  Ground ground;
  Ground::Depths true_depth;  // before it was smoothed; empty for one that is level
  /// It fills what lies between z = 0 and the ground, and answers beyond that too. Null for none.
  std::shared_ptr<const Medium> water;

  [[nodiscard]] bool is_wet(const Vec2& point) const { return water && ground.depth_at(point) > 0; }

  /// The depth on the smoothed ground of a point that lies on or by the true one. Others keep their
  /// own. `spacing` is the grid's.
  [[nodiscard]] double settled(const Vec3& point, double spacing) const;
};

}  // namespace starquake
