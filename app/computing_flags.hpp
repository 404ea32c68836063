#pragma once

// The flags of every command that plans or computes.

#include <string>

#include "api/planned.hpp"
#include "app/command_line.hpp"
#include "schedulers/planner/request.hpp"
#include "schedulers/planner/tuning.hpp"

namespace starquake {

void add_computing_flags(CommandLine& line);

/// -o, --overwrite and --resume, for a command whose work can be taken up again.
void add_folder_flags(CommandLine& line, const char* resume_help);

// These throw InputError.

/// From the flags and the STARPU_* variables.
Choices read_choices(const CommandLine& line);
Choices read_choices_with_folder(const CommandLine& line);
Request read_request(const CommandLine& line);
/// The same, as if these were all the flags.
Request request_from(const Words& flags);
/// The different values in a flag's comma list. Each is kAuto, or valid for that flag.
Words list_of(const CommandLine& line, const char* flag);
std::optional<double> assumed_watts(const CommandLine& line);

}  // namespace starquake
