#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "scenario/scenario.hpp"
#include "store/results/results.hpp"

namespace starquake {

/// report.html. `snapshots` is their file, if the run took any.
std::string run_page(const Scenario& scenario, const RunSetup& setup, const Results& results,
                     const Warnings& warnings,
                     const std::optional<std::filesystem::path>& snapshots);

}  // namespace starquake
