#pragma once

#include <vector>

#include "energy/energy.hpp"
#include "runtime/machine.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// What one rank has measured.
struct RankEnergy {
  int node = 0;
  Energy energy;
  std::vector<GpuInfo> gpus;  // which its meters call cuda0 and so on
};

/// The job's energy, by rank. A meter that several ranks have read counts once.
Energy merge_energy(const std::vector<RankEnergy>& ranks);

/// The same on the first rank, for a call that all make.
Energy gather_energy(const Energy& own, const Machine& machine, const Ranks& ranks);

}  // namespace starquake
