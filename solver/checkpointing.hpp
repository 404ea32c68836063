#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "solver/simulation.hpp"
#include "store/checkpoints/checkpoint_folder.hpp"

namespace starquake {

enum class Demand : std::uint8_t { none, checkpoint, stop };

/// How a run keeps its progress.
struct Keeping {
  CheckpointFolder& folder;
  /// What has been asked for since the last call.
  std::function<Demand()> take_demand;
  std::function<void(int step)> saved;
  /// A checkpoint that fails does not end a run that is to go on.
  std::function<void(const std::string& cause)> failed;
  /// The seconds since the run began. With it, a case without [checkpoint] gets some all the same.
  std::function<double()> clock;
};

/// Takes a simulation to the scenario's end, with the checkpoints that are due or demanded. Throws
/// Interrupted after the one that is to stop it. Returns the seconds that they took.
double advance_with_checkpoints(Simulation& simulation, const Scenario& scenario,
                                const Observer& observer, const Keeping& keeping);

}  // namespace starquake
