#include "codelets/equations/elastic/vertical.hpp"

#include <array>
#include <cmath>

namespace starquake {
namespace {

constexpr std::array kInterior{-kVerticalFar, -kVerticalNear, kVerticalNear, kVerticalFar};

struct Closure {
  int rows;
  std::array<std::array<double, kClosureNodes>, kClosureRows> forward;
  std::array<double, kClosureNodes> node_weights;  // 0 for those beyond it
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

/// For an interface. It is exact for parabolas too, and the extrapolation goes with it.
constexpr Closure kOpenClosure{
    kClosureRows,
    {{
        {-1.03264241998, 1.08840827819, -0.05661084746, -0.02932702663, 0.03319968247,
         0.00183823372, -0.00486590031},
        {0.13734434814, -1.36683766431, 1.20257505800, 0.19223434915, -0.18394197447,
         -0.00899709780, 0.02762298129},
        {0.06983930130, -0.20695970972, -0.75360662593, 0.81065467093, 0.11168332048,
         -0.02514140922, -0.00646954783},
        {-0.02026950207, -0.00760753798, 0.17525020189, -1.23975933005, 1.04789468969,
         0.08214250555, -0.03765102703},
        {-0.01272691490, 0.04491159530, -0.02869272589, -0.04092587866, -0.96327823822,
         1.01590852887, -0.01519636650},
    }},
    {0.33052636291, 1.35180643244, 0.66085561634, 1.23628668409, 0.89171314824, 1.03876751286,
     0.99004424311},
    {1.12038794757, 0.73236969985, 1.24722988173, 0.86854601340, 1.03146645746}};
constexpr std::array<double, kClosureRows> kExtrapolation{
    1.83797961435, -0.89602948007, -0.46478924587, 0.76574847456, -0.24290936297};

/// For the sea's surface, beyond which the pressure is its own negative image.
constexpr Closure kMirrorClosure{
    1,
    {{{-kVerticalNear - 2 * kVerticalFar, kVerticalNear + kVerticalFar, kVerticalFar}}},
    {0.5},
    {1}};

/// That which joins two zones, over the shear stiffness of a cell of the finer.
constexpr double kSpring = 0.5;

/// A level as one of a zone's ends sees it.
struct FromEnd {
  const Closure* closure = nullptr;  // null if it is not in that end's rows
  int inward = 0;
};

/// Whether an end has an interface's closure. A curved ground is one with nothing beyond it.
bool has_open_rows(const Grid& grid, int end) {
  return grid.is_open[end] || (end == 0 && grid.is_curved);
}

FromEnd from_end(const Grid& grid, int end, bool half, int k) {
  const Closure* closure = has_open_rows(grid, end)                    ? &kOpenClosure
                           : end == 1 || !grid.boundaries.free_surface ? nullptr
                           : grid.is_water                             ? &kMirrorClosure
                           : grid.has_older_scheme                     ? &kOlderClosure
                                                                       : &kClosure;
  const int n = inward(grid, end, half, k);
  if (closure == nullptr || n < 0 || n >= (half ? closure->rows : kClosureNodes)) return {};
  if (!half && closure->node_weights[n] == 0) return {};
  return {closure, n};
}

double spacing_at(const Grid& grid, bool half, int k) {
  return is_ghost(grid, half, k) ? 1 : grid.level_spacing(k + (half ? 0.5 : 0));
}

/// The coefficient of a node in the zone's own difference at a half level.
double forward_coefficient(const Grid& grid, int half, int node) {
  if (is_ghost(grid, true, half) || is_ghost(grid, false, node)) return 0;
  for (const int end : {0, 1}) {
    const auto [closure, row] = from_end(grid, end, true, half);
    if (closure == nullptr) continue;
    const int n = inward(grid, end, false, node);
    return n >= 0 && n < kClosureNodes ? (1 - 2 * end) * closure->forward[row][n] : 0;
  }
  const int tap = node - half + 1;
  return tap >= 0 && tap < 4 ? kInterior[tap] : 0;
}

/// What the interfaces add to a strain, times its level's weight. That is the velocity there, less
/// what the zone's own difference has assumed: its own at a node, and 0 at a half level.
double penalty(const Grid& grid, bool is_shear, bool is_coupled, int half, int node) {
  double sum = 0;
  for (const int end : {0, 1}) {
    if (!has_open_rows(grid, end)) continue;
    // The ground moves with the solid alone.
    const bool is_joined = is_coupled && grid.is_open[end] && !grid.is_floor[end];
    // With a larger share for the finer zone, the time step would have to shrink.
    const double finer = 1 / (1 + 1.3 * grid.ratio_across[end]);
    const double other = !is_joined ? 0 : end == 0 ? finer : 1 - finer;
    const int m = inward(grid, end, true, half);
    const int n = inward(grid, end, false, node);
    const double weight = m >= 0 && m < kClosureRows ? kExtrapolation[m] : 0;
    const double outward = 2 * end - 1;
    if (is_shear && (n == 0 || n == -1)) sum += outward * weight * (n == 0 ? -other : other);
    // The two zones' nodes could slip past each other at no strain, and would ring. A spring joins
    // them, in the half level that an open bottom has to spare.
    if (is_shear && is_joined && end == 1 && m == -2 && (n == 0 || n == -1))
      sum += (n == 0 ? -1 : 1) * std::sqrt(kSpring / kGhostPresence);
    if (!is_shear && n == 0) sum += outward * (m == -1 ? other : (1 - other) * weight);
  }
  return sum;
}

}  // namespace

int inward(const Grid& grid, int end, bool half, int k) {
  return end == 0 ? k - grid.first(2) : grid.last(2) - k - (half ? 1 : 0);
}

bool is_ghost(const Grid& grid, bool half, int k) {
  return (grid.is_open[0] && inward(grid, 0, half, k) < 0) ||
         (grid.is_open[1] && inward(grid, 1, half, k) < 0);
}

double closure_weight(const Grid& grid, bool half, int k) {
  for (const int end : {0, 1}) {
    if (const auto [closure, n] = from_end(grid, end, half, k); closure != nullptr)
      return half ? closure->half_weights[n] : closure->node_weights[n];
  }
  return 1;
}

double level_weight(const Grid& grid, bool half, int k) {
  return closure_weight(grid, half, k) * spacing_at(grid, half, k);
}

double level_top(const Grid& grid, bool half, int level) {
  const int k = grid.first(2) + level;
  double top = 0;
  if (from_end(grid, 0, half, k).closure != nullptr) {
    for (int above = grid.first(2); above < k; ++above) top += closure_weight(grid, half, above);
    return top;
  }
  if (!grid.is_open[1] || inward(grid, 1, half, k) >= kClosureNodes)
    return level - (half ? 0 : 0.5);
  for (int below = k; !is_ghost(grid, half, below); ++below)
    top -= closure_weight(grid, half, below);
  return top + grid.last(2) - grid.first(2);
}

double extrapolation_weight(int n) { return kExtrapolation[n]; }

double vertical_weight(const Grid& grid, const Derivative& derivative, int to, int from) {
  const auto [is_of_velocity, to_half, is_coupled] = derivative;
  if (inward(grid, 0, false, to) > kClosureNodes && inward(grid, 1, true, to) > kClosureNodes)
    return interior_weight(kVerticalNear, to_half, to, from) / spacing_at(grid, to_half, to);
  const int half = to_half ? to : from;
  const int node = to_half ? from : to;
  const double forward = forward_coefficient(grid, half, node);
  const double own =
      to_half ? forward
              : -forward * closure_weight(grid, true, half) / closure_weight(grid, false, node);
  const double added = penalty(grid, is_of_velocity == to_half, is_coupled, half, node) /
                       closure_weight(grid, to_half, to);
  return (own + (is_of_velocity ? added : -added)) / spacing_at(grid, to_half, to);
}

double row_factor(const Grid& grid, bool half, int k) {
  const bool is_at_surface =
      grid.has_flat_surface() && from_end(grid, 0, half, k).closure != nullptr;
  return 1 / (is_at_surface ? spacing_at(grid, half, k) : level_weight(grid, half, k));
}

double difference_weight(const Grid& grid, int axis, bool to_half, int to, int from) {
  if (axis < 2) return interior_weight(horizontal_near(grid), to_half, to, from);
  return vertical_weight(grid, {.is_of_velocity = false, .to_half = to_half, .is_coupled = false},
                         to, from);
}

double interior_weight(double near, bool to_half, int to, int from) {
  const int tap = from - to + (to_half ? 1 : 2);
  return tap >= 0 && tap < 4 ? std::array{(near - 1) / 3, -near, near, (1 - near) / 3}[tap] : 0;
}

}  // namespace starquake
