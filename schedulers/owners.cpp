#include "schedulers/owners.hpp"

#include <algorithm>

#include "schedulers/split.hpp"

namespace starquake {

Owners::Owners(const Partition& partition, const Ownership& ownership, int cpus, int gpus,
               int strip_rows)
    : partition_(partition),
      other_ranks_(partition.territory().has_neighbour),
      first_processor_(ownership.first_processor),
      gpus_(gpus),
      cpus_(cpus),
      strip_rows_(strip_rows),
      shares_(ownership.shares),
      planned_(ownership.row_costs),
      processors_(partition.count()),
      reviewed_(gpus + cpus),
      slowness_(gpus + 1) {
  assign();
}

void Owners::assign() {
  const std::int64_t on_cores =
      std::int64_t{shares_.rows(gpus_)} * partition_.count(1 - shares_.axis);
  std::int64_t dealt = 0;
  for (std::int64_t block = 0; block < partition_.count(); ++block) {
    auto processor =
        static_cast<std::int64_t>(device_of(partition_.row_of(shares_.axis, block), shares_.ends));
    if (processor == gpus_) {
      // Out of core, every core needs a part of every window.
      processor += strip_rows_ > 0 ? std::int64_t{partition_.row_of(1, block) % strip_rows_} *
                                         cpus_ / strip_rows_
                                   : dealt++ * cpus_ / on_cores;
    }
    processors_[block] = first_processor_ + static_cast<int>(processor);
  }
}

bool Owners::is_at_border(std::int64_t block) const {
  for (int side = 0; side < kSides; ++side) {
    const int last = side % 2 == 0 ? 0 : partition_.count(side / 2) - 1;
    if (other_ranks_[side] && partition_.row_of(side / 2, block) == last) return true;
  }
  const int row = partition_.row_of(shares_.axis, block);
  return std::any_of(shares_.ends.begin(), shares_.ends.end(), [&](int end) {
    return end > 0 && end < shares_.ends.back() && (row == end || row + 1 == end);
  });
}

void Owners::review(const std::vector<Activity::Tally>& tallies, int phases, int steps_left) {
  // Less would measure mostly noise.
  constexpr double kLeastSteps = 4;
  constexpr double kLeastSeconds = 0.05;
  if (!planned_) return;

  std::vector<Activity::Tally> done(slowness_.size());
  for (std::size_t processor = 0; processor < tallies.size(); ++processor) {
    Activity::Tally& device = done[std::min<std::size_t>(processor, gpus_)];
    device.busy_seconds += tallies[processor].busy_seconds - reviewed_[processor].busy_seconds;
    device.columns += tallies[processor].columns - reviewed_[processor].columns;
  }
  std::vector<double> slowness = slowness_;
  double longest = 0;
  for (std::size_t device = 0; device < done.size(); ++device) {
    if (shares_.rows(device) == 0) continue;
    double columns = 0;
    double seconds = 0;
    for (int row = shares_.begin(device); row < shares_.ends[device]; ++row) {
      columns += planned_->rows[row].columns;
      seconds += planned_->devices[device].seconds[row];
    }
    const double steps = static_cast<double>(done[device].columns) / (columns * phases);
    if (steps < kLeastSteps) return;
    slowness[device] = done[device].busy_seconds / (steps * seconds);
    longest = std::max(longest, done[device].busy_seconds / planned_->devices[device].workers);
  }
  if (longest < kLeastSeconds) return;
  reviewed_ = tallies;
  slowness_ = slowness;

  RowCosts costs = *planned_;
  for (std::size_t device = 0; device < slowness.size(); ++device) {
    for (double& seconds : costs.devices[device].seconds) {
      seconds *= slowness[device] > 0 ? slowness[device] : 1;
    }
  }
  if (const auto ends = better_shares(costs, shares_.ends, steps_left)) {
    shares_.ends = *ends;
    assign();
    ++rebalances_;
  }
}

}  // namespace starquake
