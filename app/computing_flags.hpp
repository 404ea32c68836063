#pragma once

// The flags of every command that plans or computes.

#include <string>
#include "app/command_line.hpp"
#include "scenario/tuning.hpp"
#include "schedulers/request.hpp"

namespace starquake {

void add_computing_flags(CommandLine& line);

/// -o, --overwrite and --resume, for a command whose work can be taken up again.
void add_folder_flags(CommandLine& line, const char* resume_help);

// These throw InputError.

/// What those name.
std::string read_folder(const CommandLine& line);

/// From the flags and the STARPU_* variables.
Request read_request(const CommandLine& line);
/// The same, as if these were all the flags.
Request request_from(const Words& flags);
/// The different values in a flag's comma list. Each is kAuto, or valid for that flag.
Words list_of(const CommandLine& line, const char* flag);
std::optional<double> assumed_watts(const CommandLine& line);

/// What is wrong with --scratch, if anything.
std::optional<std::string> scratch_fault(const CommandLine& line);

}  // namespace starquake
