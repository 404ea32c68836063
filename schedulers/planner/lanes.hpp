#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "schedulers/planner/problem.hpp"
#include "support/error.hpp"

namespace starquake {

/// A GPU or a group of cores that takes shots, with what to plan each of them from.
struct Lane {
  std::string name;  // "cuda0", "cpu0-3"; "all" if a shot has the whole machine
  Machine machine;
  Rates rates;
  Options request;
  int first_processor = 0;
  bool builds_on_gpu = false;
  int slots = 1;  // shots at once; the memory of the largest is set aside for each
  double updates_per_second = 0;
  /// What each slot may take beyond that, of the host and of a GPU.
  double spare_host_bytes = 0;
  double spare_gpu_bytes = 0;
};

/// How one process takes part in a survey.
struct Lanes {
  std::vector<Lane> lanes;
  /// What StarPU is started with for all of them. Without it, each shot is an ordinary run, which
  /// may be split among the devices or go out of core.
  std::optional<RuntimeSettings> workers;
  bool shares_medium = false;
};

/// A pure function. The problem is that of the largest shot, `shots` is about how many will come,
/// and `medium_bytes` is what the medium of all would take. Shots run side by side only where each
/// can have `wanted_bytes` to spare. Throws InputError like make_plan().
Lanes plan_lanes(const Problem& problem, std::size_t shots, double medium_bytes, Warnings& warnings,
                 double wanted_bytes = 0);

/// For shots that each have the machine to themselves.
Lanes plan_one_lane(const Problem& problem, Warnings& warnings);

}  // namespace starquake
