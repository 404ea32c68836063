#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/results.hpp"
#include "support/error.hpp"

namespace starquake {

/// What the user has fixed; the planner chooses the rest.
struct Request {
  std::optional<std::array<int, 2>> block_size;
  std::optional<std::string> scheduler;
  std::optional<int> cpus;
  std::optional<int> gpus;
  std::optional<bool> halo_tasks;
  std::optional<int> wavefront;
  bool saved_models = true;
  bool calibrate = false;
};

struct Workload {
  std::array<int, 3> grid{};
  /// The bytes that it takes when cut into blocks of a size.
  std::function<double(const std::array<int, 2>& block_size)> memory;
};

std::vector<std::string_view> scheduler_names();

/// A pure function. Throws InputError for a request that no machine could meet; it leaves to
/// find_shortages() what this one cannot.
Plan make_plan(const Workload& workload, const Machine& machine, const Request& request,
               Warnings& warnings);

/// Why the machine cannot run the plan, if so. `grid_place` is where the grid was defined.
Warnings find_shortages(const RunSetup& setup, const Place& grid_place);

}  // namespace starquake
