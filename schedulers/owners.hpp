#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "mesh/blocks.hpp"
#include "runtime/activity.hpp"
#include "schedulers/shares.hpp"

namespace starquake {

/// Each block's owner, as a number of Processors. It follows the plan at first, and then the rates
/// that the devices show. A task goes to whoever owns its block when it becomes ready.
class Owners {
 public:
  /// The partition must outlive it. `strip_rows` is the blocks across a window, or 0 in core.
  Owners(const Partition& partition, const Ownership& ownership, int cpus, int gpus,
         int strip_rows = 0);

  [[nodiscard]] const std::atomic<int>& of(std::int64_t block) const { return processors_[block]; }
  /// Whether another device or rank waits for its faces.
  [[nodiscard]] bool is_at_border(std::int64_t block) const;

  /// Takes in what the processors have done so far, and deals the blocks anew if that pays.
  void review(const std::vector<Activity::Tally>& tallies, int phases, int steps_left);
  /// Leaves what they have done so far out of the next review.
  void ignore(const std::vector<Activity::Tally>& tallies) { reviewed_ = tallies; }

  [[nodiscard]] int rebalances() const { return rebalances_; }
  /// The time that each GPU, and then the cores, last took over the planned time; 0 where unknown.
  [[nodiscard]] const std::vector<double>& slowness() const { return slowness_; }

 private:
  void assign();

  const Partition& partition_;
  std::array<bool, kSides> other_ranks_;  // beyond each side
  int first_processor_;
  int gpus_;
  int cpus_;
  int strip_rows_;
  Shares shares_;
  std::optional<RowCosts> planned_;
  std::vector<std::atomic<int>> processors_;
  std::vector<Activity::Tally> reviewed_;
  std::vector<double> slowness_;
  int rebalances_ = 0;
};

}  // namespace starquake
