#pragma once

#include <span>

#include "solver/gradient/gradient_plan.hpp"
#include "solver/simulation.hpp"

namespace starquake {

/// One shot's work in a gradient. All of it must outlive the call.
struct GradientJob {
  Runtime& runtime;
  const Scenario& scenario;
  const RunSetup& setup;  // for its GradientLoad
  const FrameTimes& times;
  Replay replay;
  std::span<const float> observed;  // as Observations has them
  bool are_adjoint_sources = false;
  const SharedMedium* medium = nullptr;
  /// Called now and then with the share of the steps that is done. It may throw to stop the work.
  std::function<void(double)> follow = [](double /*share*/) {};
};

/// Its sources count as those of shot 0. Throws RunError.
Gradient gradient_of_shot(const GradientJob& job);

}  // namespace starquake
