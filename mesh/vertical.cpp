#include "mesh/vertical.hpp"

#include <array>

namespace starquake {
namespace {

constexpr std::array<double, 4> kInterior{1.0 / 24, -9.0 / 8, 9.0 / 8, -1.0 / 24};
constexpr std::array<std::array<double, 5>, 3> kSurfaceRows{{
    {-79.0 / 78, 27.0 / 26, -1.0 / 26, 1.0 / 78, 0},
    {2.0 / 21, -9.0 / 7, 9.0 / 7, -2.0 / 21, 0},
    {1.0 / 75, 0, -27.0 / 25, 83.0 / 75, -1.0 / 25},
}};
constexpr std::array<double, 4> kNodeWeights{7.0 / 18, 9.0 / 8, 1, 71.0 / 72};
constexpr std::array<double, 4> kHalfWeights{13.0 / 12, 7.0 / 8, 25.0 / 24, 1};

}  // namespace

double level_weight(bool free_surface, bool half, int k) {
  if (!free_surface || k >= 4) return 1;
  return half ? kHalfWeights[k] : kNodeWeights[k];
}

double forward_coefficient(bool free_surface, int to, int from) {
  if (free_surface && to < 3) return from < 5 ? kSurfaceRows[to][from] : 0;
  const int tap = from - to + 1;
  return tap >= 0 && tap < 4 ? kInterior[tap] : 0;
}

double backward_coefficient(bool free_surface, int to, int from) {
  const int half = from;
  const int node = to;
  return -forward_coefficient(free_surface, half, node) * level_weight(free_surface, true, half) /
         level_weight(free_surface, false, node);
}

}  // namespace starquake
