#pragma once

#include "app/command_line.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// Those that describe the synthetic problem.
inline constexpr std::array kBenchFlags{"grid", "steps", "absorbing", "physics"};

void add_bench_flags(CommandLine& line);

// These throw InputError.

/// For a command that takes either one case file or those flags.
bool names_bench_grid(const CommandLine& line, std::string_view command);
Scenario bench_scenario(const CommandLine& line, std::optional<int> usual_steps = {});

}  // namespace starquake
