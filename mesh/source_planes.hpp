#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "mesh/block.hpp"
#include "mesh/grid.hpp"
#include "mesh/points.hpp"
#include "mesh/step_integrals.hpp"

namespace starquake {

/// What the sources add to some fields, plane by plane along x. Sources that share a value add to
/// it in the case's order, and what it gains in a step does not depend on the run's duration.
class SourcePlanes {
 public:
  /// A multiple of one of the series().
  struct Term {
    float weight = 0;
    int series = 0;
  };

  /// A value of the grid. Where many sources share one, as along a finite fault, their terms are
  /// summed beforehand, so that they cost the time loop next to nothing.
  struct Target {
    int j = 0;
    int k = 0;
    int field = 0;  // among those given
    int first_step = kMaxSteps;
    int end_step = 0;
    int count = 0;  // of its sources
    std::span<Term> terms;
    std::span<float> sum;  // for each step, in place of the terms
  };

  using Spread = std::function<SpreadSources(const Source&)>;

  /// Sources, each with the number of its series.
  struct Driving {
    std::vector<StepIntegrals> series;
    std::vector<std::pair<std::unique_ptr<SpreadSource>, int>> sources;
  };

  /// Those of a scenario that lie in a zone, and reach the region.
  static Driving driving_of(const Scenario& scenario, const Grid& grid, const Spread& spread,
                            const Block& region, int threads);

  /// For a run of so many steps. Only the targets within `region` are right.
  SourcePlanes(Driving driving, int steps, const std::vector<Field>& fields, const Block& region,
               int threads);

  [[nodiscard]] const std::vector<StepIntegrals>& series() const { return series_; }
  /// Those of plane i from column j0 up to j1, in the order of their columns.
  [[nodiscard]] std::span<const Target> targets(int i, int j0, int j1) const;

 private:
  struct Placed {
    const SpreadSource& spread;
    NodeBox box;
    int series;
  };
  struct Plane {
    std::vector<const Placed*> sources;  // while it is gathered
    std::vector<Target> targets;
    std::vector<std::vector<Term>> terms;  // by field
    std::vector<std::vector<float>> sums;
  };
  class Gatherer;

  std::vector<StepIntegrals> series_;
  std::map<int, Plane> planes_;
};

}  // namespace starquake
