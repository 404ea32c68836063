#pragma once

#include "runtime/machine.hpp"
#include "schedulers/planner/plan.hpp"
#include "schedulers/planner/rates.hpp"
#include "schedulers/planner/workload.hpp"

namespace starquake {

/// What blocks take, in seconds per step, from a machine's measured rates. The plan gives the
/// workers, the halo mode and the fused steps; a block's size and its number of neighbours follow.
class CostModel {
 public:
  /// All three must outlive it.
  CostModel(const Workload& workload, const Machine& machine, const Rates& rates)
      : workload_(workload), machine_(machine), rates_(rates) {}

  /// One block, on one of the plan's cores while the others work too.
  [[nodiscard]] double on_core(const Plan& plan, const Extent& block) const;
  /// The whole grid on the cores, of which `at_once` blocks can run at a time.
  [[nodiscard]] double on_cores(const Plan& plan, double at_once) const;
  [[nodiscard]] double on_gpu(const Plan& plan, int gpu, const Extent& block) const;
  /// The rows of the plan's blocks along its shares' axis.
  [[nodiscard]] RowCosts rows(const Plan& plan) const;

  /// The columns along y that a core should sweep at a time, so that the planes in use stay in
  /// cache.
  [[nodiscard]] int tile_width(int fused_steps) const;

 private:
  /// What a core can keep at hand.
  [[nodiscard]] double cache_bytes() const;
  /// How wide the planes in use can be within that.
  [[nodiscard]] double cached_columns(int fused_steps) const;
  [[nodiscard]] int narrowest_tile() const;
  [[nodiscard]] int neighbours(const Extent& block, int axis) const;
  /// A block's columns within `depth` of a neighbour.
  [[nodiscard]] double beside_faces(const Extent& block, int depth) const;
  [[nodiscard]] double tasks_per_step(const Plan& plan) const;

  const Workload& workload_;
  const Machine& machine_;
  const Rates& rates_;
};

}  // namespace starquake
