#pragma once

#include <cstdint>
#include <vector>

#include "schedulers/planner/problem.hpp"

namespace starquake {

/// What a rank brings to a job.
struct Offer {
  std::uint64_t kind = 0;  // equal for the same devices
  int node = 0;
  double rate = 0;        // updates per second
  double fast_bytes = 0;  // that its workers hold
  double host_bytes = 0;
};

/// For a share of the problem among that many ranks, but without its node.
Offer offer_of(const Problem& problem, int ranks);

/// Gives ranks of one kind their median rate, unless one on another node is clearly different.
/// Measurements are noisier than such ranks are unequal.
void level_rates(std::vector<Offer>& offers);

/// Cuts the grid into a rectangle for each rank, so that all finish together, as far as their
/// memories allow, with borders that are short. The thicknesses are left at the bands' whole
/// width. With `side_by_side`, each rank gets all of x. Throws InputError if the grid is too small.
Division divide(const Workload& workload, const std::vector<Offer>& offers, bool side_by_side);

}  // namespace starquake
