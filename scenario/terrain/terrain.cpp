#include "scenario/terrain/terrain.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {

double Terrain::settled(const Vec3& point, double spacing) const {
  constexpr double kNearCells = 0.1;
  constexpr double kShareOfWater = 0.02;
  const auto [x, y, z] = point;
  const double smooth = ground.depth_at({x, y});
  const double own = true_depth ? true_depth({x, y}) : smooth;
  const double near =
      std::min(kNearCells * spacing, is_wet({x, y}) ? kShareOfWater * smooth : HUGE_VAL);
  const bool is_on_ground =
      z >= std::min(smooth, own) - near && z <= std::max(smooth, own) + 1e-4 * spacing;
  return is_on_ground ? smooth : z;
}

}  // namespace starquake
