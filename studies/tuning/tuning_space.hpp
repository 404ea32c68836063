#pragma once

#include <map>
#include <string>
#include <vector>

#include "schedulers/planner/problem.hpp"
#include "schedulers/planner/tuning.hpp"
#include "studies/tuning/regression.hpp"

namespace starquake {

/// The settings that a tuner chooses from. No two give the same plan.
struct TuningSpace {
  /// By flag, its values. Each sets that flag alone, or nothing for the planner's choice.
  using Lists = std::map<std::string, std::vector<Settings>, std::less<>>;

  struct Axis {
    std::string flag;
    std::vector<Settings> levels;
  };
  struct Candidate {
    Settings settings;
    std::vector<int> levels;  // by axis; none for a default that the lists do not reach
    Features features;        // of its plan
  };

  std::vector<Axis> axes;
  std::vector<Candidate> candidates;
  std::size_t baseline = 0;  // the one with the planner's default plan
};

/// The plan with those settings wherever the request has none. Throws InputError.
Plan plan_with(const Problem& problem, const Settings& settings);

/// Every combination of the lists that the machine can run. A flag without a list gets values
/// around the default plan, unless the problem's request fixes it. Throws InputError.
TuningSpace make_space(const Problem& problem, const TuningSpace::Lists& lists);

}  // namespace starquake
