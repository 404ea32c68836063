#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "codelets/visit.hpp"
#include "mesh/blocks.hpp"
#include "schedulers/task_order.hpp"

namespace starquake {

/// The steps whose readings travel to the host together: whole passes, and about 32.
constexpr int batch_steps(int pass_steps) {
  return pass_steps < 32 ? 32 / pass_steps * pass_steps : pass_steps;
}

/// The tasks that take every block through some steps, in an order that a single worker could
/// follow.
///
/// A column's next phase needs only the last one within the halo width. So a window of columns can
/// go through all the steps while the rest of the grid waits, if it moves back by that width in x
/// and y with each phase. Windows follow one another along x, strip by strip in y, and nothing is
/// computed twice. In core, one window holds the whole grid. All ranks have the same windows.
class PassOrder {
 public:
  /// The partition must outlive it.
  PassOrder(const Partition& partition, const TaskOrder& order, int phases, int first_step,
            int steps);

  [[nodiscard]] std::int64_t windows() const { return std::int64_t{count_[0]} * count_[1]; }
  /// They include all that the window's tasks visit.
  [[nodiscard]] std::vector<std::int64_t> blocks_of(std::int64_t window) const;
  /// After the visits of each phase, it calls `swept`, if given, with their step and phase, and the
  /// columns of the whole grid that they were kept to.
  void for_each_visit(std::int64_t window, const std::function<void(const Visit&)>& body,
                      const std::function<void(const Visit&, const Rect&)>& swept = {}) const;

 private:
  /// In the pass's first phase.
  [[nodiscard]] Rect columns_of(std::int64_t window) const;
  /// The blocks that meet the columns, or the same columns up to `trailing` phases later.
  [[nodiscard]] std::vector<std::int64_t> blocks_in(const Rect& columns, int trailing) const;

  const Partition& partition_;
  int phases_;
  int first_step_;
  int stages_;  // the phases of all the steps
  int fused_stages_;
  Rect grid_;
  Rect own_;  // this rank's part of it
  std::array<int, 2> size_;
  std::array<int, 2> count_;
};

}  // namespace starquake
