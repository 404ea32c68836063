#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "scenario/results.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

using Json = nlohmann::ordered_json;

/// An object that holds only the format and the program's version.
Json versioned_json();

Json machine_json(const Machine& machine);

/// What `check` prints: the keys of run.json that are known beforehand.
Json plan_json(const Scenario& scenario, const RunSetup& setup);

Json run_json(const Scenario& scenario, const RunSetup& setup, const Results& results);

/// Indented, with a final line end. Bytes that are not UTF-8 are replaced.
std::string format_json(const Json& json);

/// The receivers that the text of a run.json names; none if it is damaged.
std::vector<std::string> receivers_in_run_json(const std::string& text);

}  // namespace starquake
