#pragma once

#include <cmath>
#include <optional>
#include <vector>

namespace starquake {

/// Each device's contiguous share of the rows of blocks along an axis.
struct Shares {
  int axis = 0;
  std::vector<int> ends;  // of each GPU's rows and then of the cores'; each begins at the last end

  [[nodiscard]] int begin(std::size_t device) const { return device == 0 ? 0 : ends[device - 1]; }
  [[nodiscard]] int rows(std::size_t device) const { return ends[device] - begin(device); }
};

/// What the planner expects a step of each row to cost on each device.
struct RowCosts {
  struct Row {
    double columns = 0;
    double bytes = 0;
  };
  struct Device {
    std::vector<double> seconds;  // by row, on one worker
    int workers = 1;
    double capacity_bytes = HUGE_VAL;
  };

  std::vector<Row> rows;
  int blocks_per_row = 1;
  std::vector<Device> devices;  // each GPU, and then the cores
  double border_seconds = 0;    // that a device pays for each border with another
  double bus_bytes_per_second = 0;
};

/// Who owns the blocks.
struct Ownership {
  Shares shares;
  std::optional<RowCosts> row_costs;  // if the shares can change during the run
  int first_processor = 0;            // of the run's workers, where StarPU has more
};

}  // namespace starquake
