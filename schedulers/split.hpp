#pragma once

// How work is divided among devices. Pure functions.

#include <optional>
#include <span>
#include <vector>

#include "schedulers/shares.hpp"

namespace starquake {

struct ItemCost {
  double cpu = 0;
  double gpu = 0;
};

struct Split {
  std::vector<bool> on_gpu;  // by item
  double makespan = 0;
};

/// The rule of Binotto (2011). The less loaded side takes the next item: the GPU from those that
/// gain most by it, and the CPU from those that gain least. Then the best single move is made.
Split split_by_difference(std::span<const ItemCost> items);

/// Whose share holds the row, when each device's rows end at `ends`.
std::size_t device_of(int row, const std::vector<int>& ends);

/// What a step takes when each device's rows end at `ends`; infinite if they do not fit in memory.
double step_seconds(const RowCosts& costs, const std::vector<int>& ends);

/// The ends of contiguous shares that finish a step soonest. The cores' share starts from the size
/// that split_by_difference() gives it, and they keep one only if it shortens the step.
std::vector<int> deal_rows(const RowCosts& costs);

/// Other shares, if they save clearly more in the steps that are left than moving the rows costs.
std::optional<std::vector<int>> better_shares(const RowCosts& costs, const std::vector<int>& ends,
                                              int steps_left);

/// Divides an amount in proportion to the rates, as far as there is room. If there is too little in
/// all, the shares fall short.
std::vector<double> fill_by_rate(double amount, const std::vector<double>& rates,
                                 const std::vector<double>& room);

}  // namespace starquake
