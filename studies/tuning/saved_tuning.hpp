#pragma once

// Tuned settings, kept per machine and class of problem beside the performance models.

#include <filesystem>
#include <optional>
#include <string>

#include "scenario/scenario.hpp"
#include "schedulers/planner/problem.hpp"
#include "schedulers/planner/tuning.hpp"

namespace starquake {

/// In words: the equation, the grid's size within a factor of 1.4 per axis, and the devices and
/// memory that the request allows.
std::string problem_class(const Scenario& scenario, const Machine& machine, const Options& request);

/// Returns the file; nothing if the request forbids that or there is no cache. Throws RunError.
std::optional<std::filesystem::path> save_tuning(const Scenario& scenario, const Problem& problem,
                                                 Objective objective, const Settings& settings);

/// Gives the request the saved settings wherever it has none, and returns their file if it took
/// any. A file that is damaged or stale only gives a warning.
std::string take_saved_tuning(const Scenario& scenario, const Machine& machine, const Rates& rates,
                              Options& request, Warnings& warnings);

}  // namespace starquake
