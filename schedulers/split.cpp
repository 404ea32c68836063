#include "schedulers/split.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace starquake {
namespace {

/// The seconds per step of any device with any rows, in constant time.
class Loads {
 public:
  explicit Loads(const RowCosts& costs) : costs_(costs), bytes_{0} {
    for (const RowCosts::Row& row : costs.rows) bytes_.push_back(bytes_.back() + row.bytes);
    for (const RowCosts::Device& device : costs.devices) {
      std::vector<double>& sums = seconds_.emplace_back(device.seconds.size() + 1);
      std::partial_sum(device.seconds.begin(), device.seconds.end(), sums.begin() + 1);
    }
  }

  [[nodiscard]] int rows() const { return static_cast<int>(costs_.rows.size()); }
  [[nodiscard]] std::size_t gpus() const { return costs_.devices.size() - 1; }

  [[nodiscard]] double of(std::size_t index, int begin, int end) const {
    if (begin == end) return 0;
    const RowCosts::Device& device = costs_.devices[index];
    if (device.workers == 0 || bytes_[end] - bytes_[begin] > device.capacity_bytes) return HUGE_VAL;
    const double blocks = 1.0 * (end - begin) * costs_.blocks_per_row;
    const double rounds = std::ceil(blocks / device.workers);
    // Rows are thickest at the low end, and a block is never shared.
    const double busy = std::max((seconds_[index][end] - seconds_[index][begin]) * rounds / blocks,
                                 device.seconds[begin] / costs_.blocks_per_row);
    return busy + costs_.border_seconds * ((begin > 0 ? 1 : 0) + (end < rows() ? 1 : 0));
  }

  [[nodiscard]] double longest(const std::vector<int>& ends) const {
    double seconds = 0;
    for (std::size_t device = 0; device < ends.size(); ++device) {
      seconds = std::max(seconds, of(device, device == 0 ? 0 : ends[device - 1], ends[device]));
    }
    return seconds;
  }

  /// The shares that finish soonest when the cores' rows begin at `boundary`.
  [[nodiscard]] std::vector<int> with_boundary(int boundary) const {
    constexpr int kHalvings = 40;
    double too_short = 0;
    double enough = 2 * costs_.border_seconds;
    for (std::size_t gpu = 0; gpu < gpus(); ++gpu) enough += 2 * seconds_[gpu].back();
    for (int n = 0; gpus() > 1 && n < kHalvings; ++n) {
      const double limit = (too_short + enough) / 2;
      (fill_gpus(boundary, limit).back() == boundary ? enough : too_short) = limit;
    }
    std::vector<int> ends = fill_gpus(boundary, enough);
    ends.back() = boundary;
    ends.push_back(rows());
    return ends;
  }

 private:
  /// Each GPU in turn takes all the rows that it can finish within the limit.
  [[nodiscard]] std::vector<int> fill_gpus(int boundary, double limit) const {
    std::vector<int> ends;
    for (int begin = 0; ends.size() < gpus(); begin = ends.back()) {
      int end = of(ends.size(), begin, boundary) <= limit ? boundary : begin;
      while (end < boundary && of(ends.size(), begin, end + 1) <= limit) ++end;
      ends.push_back(end);
    }
    return ends;
  }

  const RowCosts& costs_;
  std::vector<double> bytes_;                 // of the rows before each
  std::vector<std::vector<double>> seconds_;  // likewise, by device
};

/// Where the cores' rows begin if they take as much off the GPUs as Binotto's rule does.
int first_boundary(const RowCosts& costs) {
  const RowCosts::Device& cores = costs.devices.back();
  std::vector<ItemCost> items;
  for (std::size_t row = 0; row < costs.rows.size(); ++row) {
    double gpu_rate = 0;
    for (std::size_t gpu = 0; gpu + 1 < costs.devices.size(); ++gpu) {
      gpu_rate += 1 / costs.devices[gpu].seconds[row];
    }
    items.push_back({cores.seconds[row] / cores.workers, 1 / gpu_rate});
  }
  const Split split = split_by_difference(items);
  double relief = 0;
  for (std::size_t row = 0; row < items.size(); ++row)
    relief += split.on_gpu[row] ? 0 : items[row].gpu;

  int boundary = static_cast<int>(items.size());
  while (boundary > 0 && relief >= items[boundary - 1].gpu / 2) relief -= items[--boundary].gpu;
  return boundary;
}

}  // namespace

std::size_t device_of(int row, const std::vector<int>& ends) {
  return std::upper_bound(ends.begin(), ends.end(), row) - ends.begin();
}

Split split_by_difference(std::span<const ItemCost> items) {
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return items[a].cpu - items[a].gpu < items[b].cpu - items[b].gpu;
  });
  Split split{std::vector<bool>(items.size())};
  ItemCost load;
  for (auto low = order.begin(), high = order.end(); low != high;) {
    if (load.gpu <= load.cpu) {
      split.on_gpu[*--high] = true;
      load.gpu += items[*high].gpu;
    } else {
      load.cpu += items[*low++].cpu;
    }
  }

  split.makespan = std::max(load.cpu, load.gpu);
  std::optional<std::size_t> best;
  for (std::size_t n = 0; n < items.size(); ++n) {
    const double to_cpu = split.on_gpu[n] ? 1 : -1;
    const double moved =
        std::max(load.cpu + to_cpu * items[n].cpu, load.gpu - to_cpu * items[n].gpu);
    if (moved < split.makespan) {
      split.makespan = moved;
      best = n;
    }
  }
  if (best) split.on_gpu[*best].flip();
  return split;
}

double step_seconds(const RowCosts& costs, const std::vector<int>& ends) {
  return Loads(costs).longest(ends);
}

std::vector<int> deal_rows(const RowCosts& costs) {
  const Loads loads(costs);
  std::vector<int> gpus_alone = loads.with_boundary(loads.rows());
  if (costs.devices.back().workers == 0) return gpus_alone;

  // The boundary moves towards the side that finishes last, until that is the other side.
  std::vector<int> best = gpus_alone;
  int boundary = first_boundary(costs);
  for (int direction = 0; boundary >= 0 && boundary <= loads.rows(); boundary += direction) {
    const std::vector<int> ends = loads.with_boundary(boundary);
    if (loads.longest(ends) < loads.longest(best)) best = ends;
    const bool cores_are_last =
        loads.of(loads.gpus(), boundary, loads.rows()) >= loads.longest(ends);
    if (direction == (cores_are_last ? -1 : 1)) break;
    direction = cores_are_last ? 1 : -1;
  }
  return best;
}

std::optional<std::vector<int>> better_shares(const RowCosts& costs, const std::vector<int>& ends,
                                              int steps_left) {
  constexpr double kNoise = 0.05;  // of a measured rate
  std::vector<int> dealt = deal_rows(costs);
  double moving_bytes = 0;
  for (int row = 0; row < std::ssize(costs.rows); ++row) {
    if (device_of(row, dealt) != device_of(row, ends)) moving_bytes += costs.rows[row].bytes;
  }
  const double saved = (1 - kNoise) * step_seconds(costs, ends) - step_seconds(costs, dealt);
  if (saved * steps_left > moving_bytes / costs.bus_bytes_per_second) return dealt;
  return std::nullopt;
}

std::vector<double> fill_by_rate(double amount, const std::vector<double>& rates,
                                 const std::vector<double>& room) {
  // Those that are full soonest come first: what they cannot take raises the others' shares.
  std::vector<std::size_t> order(rates.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return room[a] / rates[a] < room[b] / rates[b];
  });
  double open = std::accumulate(rates.begin(), rates.end(), 0.0);
  std::vector<double> shares(rates.size());
  for (const std::size_t n : order) {
    shares[n] = std::min(room[n], amount * rates[n] / std::max(open, rates[n]));
    amount -= shares[n];
    open -= rates[n];
  }
  return shares;
}

}  // namespace starquake
