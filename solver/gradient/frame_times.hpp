#pragma once

#include "codelets/kernels/frames.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// When a gradient takes its frames. The sum over all steps of two fields that have a limited band
/// is that over every few, times their distance. It depends on the case alone.
struct FrameTimes {
  explicit FrameTimes(const Scenario& scenario);

  int apart = 1;
  /// By so many steps a reading follows the field that its step began with.
  int lag = 0;
  /// The forward steps that the adjoint sources reach. Step n of one run meets step `steps` - n of
  /// the other.
  int steps = 0;
  /// With Q, it gives what a modulus's loss adds to the stress, over that loss and the strain.
  FrameFilter filter;
  FrameSpan span;

  [[nodiscard]] int frames() const { return (steps - 1) / apart; }
  [[nodiscard]] int step_of(int frame) const { return (frame + 1) * apart; }
};

}  // namespace starquake
