#pragma once

#include <string>
#include <utility>
#include <vector>

#include "scenario/scenario.hpp"
#include "schedulers/planner/run_setup.hpp"

namespace starquake {

/// Labels and values, in plain text.
using Facts = std::vector<std::pair<std::string, std::string>>;

Facts plan_facts(const Scenario& scenario, const RunSetup& setup);

/// Of an expected_error().
std::string describe_error(double error);

}  // namespace starquake
