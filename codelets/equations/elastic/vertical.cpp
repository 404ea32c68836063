#include "codelets/equations/elastic/vertical.hpp"

#include <array>

namespace starquake {
namespace {

constexpr std::array kInterior{-kVerticalFar, -kVerticalNear, kVerticalNear, kVerticalFar};

struct Closure {
  int rows;
  std::array<std::array<double, kClosureNodes>, kClosureRows> forward;
  std::array<double, kClosureRows + 1> node_weights;
  std::array<double, kClosureRows> half_weights;
};

/// Exact for parabolas both ways, with what freedom is left spent on the speed of surface waves.
constexpr Closure kClosure{
    kClosureRows,
    {{
        {-1.0090368148436153, 1.0415845737014802, -0.060758786367638914, 0.020296569752156268,
         0.023369494588790545, -0.018295532409204, 0.0028404955780310507},
        {0.08882690545934668, -1.2823201209631598, 1.2891119437290215, -0.05497258862279322,
         -0.07895626876435939, 0.04502170054072715, -0.006711571378783833},
        {0.12065621182471992, -0.3789917996800158, -0.6012954304718314, 0.8766239696605259,
         -0.04202450672122397, 0.030380553799958302, -0.005348998412132385},
        {-0.02102338052639029, 0.041001381018889574, 0.09711244764058424, -1.343443695790921,
         1.3529932992362204, -0.1429719235981204, 0.01633187201973728},
        {-0.030347465364996433, 0.0660453826411428, -0.00376864757450048, -0.03536785428747728,
         -1.0765263976270434, 1.1260888273987861, -0.04612384518591122},
    }},
    {0.297384052432297, 1.4447731844655956, 0.5875699765553837, 1.2198104392172953,
     0.9483228585420438, 1.0021394887873805},
    {1.158527658405028, 0.6226083498613684, 1.347675666652389, 0.844379650157677,
     1.0268086749235399}};

constexpr Closure kOlderClosure{3,
                                {{{-79.0 / 78, 27.0 / 26, -1.0 / 26, 1.0 / 78},
                                  {2.0 / 21, -9.0 / 7, 9.0 / 7, -2.0 / 21},
                                  {1.0 / 75, 0, -27.0 / 25, 83.0 / 75, -1.0 / 25}}},
                                {7.0 / 18, 9.0 / 8, 1, 71.0 / 72},
                                {13.0 / 12, 7.0 / 8, 25.0 / 24}};

const Closure& closure_of(const Grid& grid) {
  return grid.has_older_scheme ? kOlderClosure : kClosure;
}

bool is_in_closure(const Grid& grid, bool half, int k) {
  return grid.boundaries.free_surface && k >= 0 && k < closure_of(grid).rows + (half ? 0 : 1);
}

}  // namespace

double level_weight(const Grid& grid, bool half, int k) {
  if (!is_in_closure(grid, half, k)) return 1;
  return half ? closure_of(grid).half_weights[k] : closure_of(grid).node_weights[k];
}

double level_top(const Grid& grid, bool half, int k) {
  if (!is_in_closure(grid, half, k)) return k - (half ? 0 : 0.5);
  double top = 0;
  for (int above = 0; above < k; ++above) top += level_weight(grid, half, above);
  return top;
}

double forward_coefficient(const Grid& grid, int to, int from) {
  if (is_in_closure(grid, true, to))
    return from < kClosureNodes ? closure_of(grid).forward[to][from] : 0;
  const int tap = from - to + 1;
  return tap >= 0 && tap < 4 ? kInterior[tap] : 0;
}

double backward_coefficient(const Grid& grid, int to, int from) {
  const int half = from;
  const int node = to;
  return -forward_coefficient(grid, half, node) * level_weight(grid, true, half) /
         level_weight(grid, false, node);
}

double difference_weight(const Grid& grid, int axis, bool to_half, int to, int from) {
  if (axis == 2) return (to_half ? forward_coefficient : backward_coefficient)(grid, to, from);
  const double near = horizontal_near(grid);
  const int tap = from - to + (to_half ? 1 : 2);
  return tap >= 0 && tap < 4 ? std::array{(near - 1) / 3, -near, near, (1 - near) / 3}[tap] : 0;
}

}  // namespace starquake
