#pragma once

// Tuned settings, kept per machine and class of problem beside the performance models.

#include <filesystem>
#include <optional>
#include <string>

#include "scenario/scenario.hpp"
#include "schedulers/planner/request.hpp"
#include "schedulers/planner/tuning.hpp"

namespace starquake {

/// In words: the equation, the grid's size within a factor of 1.4 per axis, and the devices and
/// memory that the request allows.
std::string problem_class(const Scenario& scenario, const Machine& machine, const Request& request);

/// Returns the file; nothing if the request forbids that or there is no cache. Throws RunError.
std::optional<std::filesystem::path> save_tuning(const Scenario& scenario, const Problem& problem,
                                                 Objective objective, const Settings& settings);

/// The request, with saved settings wherever it has none. A file that is damaged or stale
/// only gives a warning.
Request with_saved_tuning(const Scenario& scenario, const Machine& machine, const Rates& rates,
                          const Request& request, Warnings& warnings);

}  // namespace starquake
