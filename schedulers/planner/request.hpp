#pragma once

#include <optional>
#include <string>

#include "schedulers/planner/costs.hpp"
#include "schedulers/planner/rates.hpp"
#include "schedulers/planner/workload.hpp"

namespace starquake {

/// What the user has fixed; the planner chooses the rest.
struct Request {
  std::optional<Extent> block_size;
  std::optional<std::string> scheduler;
  std::optional<int> cpus;
  std::optional<int> gpus;
  std::optional<bool> halo_tasks;
  std::optional<int> wavefront;
  std::optional<int> tile_width;
  std::optional<double> gpu_memory;
  std::optional<double> host_memory;
  bool saved_models = true;
  bool calibrate = false;
  bool in_windows = false;  // even if all would fit: another rank needs them
  std::string tuning;       // the file that some of the settings come from, if any
};

/// What every part of the planner is given.
struct Problem {
  const Workload& workload;
  const Machine& machine;
  const Rates& rates;
  const Request& request;

  [[nodiscard]] CostModel costs() const { return {workload, machine, rates}; }
};

}  // namespace starquake
