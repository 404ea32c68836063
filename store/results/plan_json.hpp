#pragma once

// What `check` prints: the keys of run.json that are known beforehand.

#include "scenario/survey.hpp"
#include "schedulers/planner/run_setup.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

Json plan_json(const Scenario& scenario, const RunSetup& setup);
/// The setup is that of the largest shot on the first rank.
Json plan_json(const Survey& survey, const RunSetup& setup);

// These read it back, and throw what the JSON library does.
Quantity quantity_in(const Json& plan);
Frame frame_in(const Json& origin);
/// Whether the list under `key`, such as "files" or "formats", has that name.
bool lists(const Json& plan, const char* key, const char* name);

}  // namespace starquake
