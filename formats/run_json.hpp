#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/json_file.hpp"
#include "scenario/results.hpp"
#include "scenario/run_summary.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// An object that holds only the format and the program's version.
Json versioned_json();

Json machine_json(const Machine& machine);

Json meter_json(const MeterInfo& meter);

/// What `check` prints: the keys of run.json that are known beforehand.
Json plan_json(const Scenario& scenario, const RunSetup& setup);

Json run_json(const Scenario& scenario, const RunSetup& setup, const Results& results);

/// From a run.json of any release. Throws InputError.
RunSummary read_run_summary(const std::filesystem::path& file);

/// The receivers that the text of a run.json names; none if it is damaged.
std::vector<std::string> receivers_in_run_json(const std::string& text);

}  // namespace starquake
