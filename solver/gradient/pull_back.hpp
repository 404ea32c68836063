#pragma once

#include "solver/gradient/frame_store.hpp"

namespace starquake {

/// What the sums are multiplied by.
struct SumFactors {
  double gradient;
  double illumination;
};

/// Takes the sums to the model's samples, and fills in the illumination. It goes tile by tile in a
/// fixed order, so that no bit depends on the blocks or the threads. It calls `waiting` now and
/// then.
void pull_back(const Scenario& scenario, const Simulation& forward, const FrameStore& frames,
               const Adjoints& adjoints, const SumFactors& factors, int threads,
               const std::function<void()>& waiting, Gradient& gradient);

}  // namespace starquake
