#pragma once

#include "app/command_line.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// Those that describe the synthetic problem.
void add_bench_flags(CommandLine& line);
/// Throws InputError.
Scenario bench_scenario(const CommandLine& line);

}  // namespace starquake
