#pragma once

#include <span>
#include <vector>

#include "solver/gradient/strain_changes.hpp"

namespace starquake {

/// What drives the adjoint run: the misfit's derivatives by the receivers' readings.
class AdjointSources {
 public:
  /// From the forward run's readings, and the shot's Observations. It weighs the changes.
  AdjointSources(const Scenario& scenario, const FrameTimes& times, const Simulation& forward,
                 std::span<const float> observed, bool are_adjoint_sources, double typical_inertia,
                 StrainChanges& changes, int threads);

  /// 0 if the user has given the derivatives.
  [[nodiscard]] double misfit() const { return misfit_; }
  /// The adjoint field is the true one times this.
  [[nodiscard]] double factor() const { return factor_; }
  /// By zone, for a run of so many steps. It gives its series away.
  [[nodiscard]] std::vector<std::vector<PointTables>> place(const Schemes& schemes,
                                                            const Adjoints& adjoints,
                                                            const Partition& partition, int steps);

 private:
  const Scenario& scenario_;
  int threads_;
  double misfit_ = 0;
  double factor_ = 1;
  std::vector<StepIntegrals> series_;  // by channel; empty where it is 0
};

/// The power of two that is nearest to a number, or 1 if there is none.
double nearest_power(double value);

}  // namespace starquake
