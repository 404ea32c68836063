#pragma once

// The flags of every command that plans or computes.

#include "app/command_line.hpp"
#include "schedulers/request.hpp"

namespace starquake {

void add_computing_flags(CommandLine& line);

// These throw InputError.

/// From the flags and the STARPU_* variables.
Request read_request(const CommandLine& line);
std::optional<double> assumed_watts(const CommandLine& line);

/// What is wrong with --scratch, if anything.
std::optional<std::string> scratch_fault(const CommandLine& line);

}  // namespace starquake
