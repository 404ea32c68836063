#pragma once

#include <span>
#include <vector>

#include "solver/gradient/frame_store.hpp"

namespace starquake {

/// The part of a gradient that comes from how the medium shapes the readings of strains. The
/// forward run records their derivatives, after the receivers' own channels.
class StrainChanges {
 public:
  /// Gives what that run is to record. Mostly that is nothing.
  std::vector<Reading> find(const Scenario& scenario, const Adjoints& adjoints, int threads);
  /// With the misfit's derivatives by a channel's reading. Threads may take different channels.
  void weigh(std::size_t channel, std::span<const double> by,
             const std::vector<std::vector<float>>& readings);
  void pull_back(const Adjoints& adjoints, SampleSums& samples) const;

 private:
  struct Shaped {
    int zone = 0;
    StrainPart part;
    std::vector<double> derivatives;
    std::size_t first = 0;  // of the run's channels
  };

  std::vector<std::vector<Shaped>> by_channel_;
};

}  // namespace starquake
