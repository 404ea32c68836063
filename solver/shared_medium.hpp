#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "codelets/block_phase.hpp"
#include "codelets/kernels/medium_copy.hpp"

namespace starquake {

/// A gridded medium as the kernels read it, built once for many simulations in its domain or in
/// parts of it. StarPU brings it to each GPU that needs it, where it stays.
class SharedMedium {
 public:
  /// What it would take; 0 for a medium that needs no arrays, or that each part must build anew.
  static double bytes_for(const Scenario& scenario);

  /// StarPU must be running until it goes. It covers the whole domain, even if the scenario has a
  /// part.
  SharedMedium(const Scenario& scenario, int threads);

  [[nodiscard]] const Buffer& buffer(int zone) const { return buffers_[zone]; }
  /// For a block of a scenario whose domain is a part of the whole's.
  [[nodiscard]] MediumCopy copy_for(const Scenario& part, const BlockPhase& data) const;

 private:
  Domain domain_;
  std::vector<MediumLayout> layouts_;  // by zone
  std::unique_ptr<HostMemory> memory_;
  std::vector<Buffer> buffers_;
};

}  // namespace starquake
