#pragma once

// Each command takes the words after its name, and throws if it fails.

#include <string>
#include <vector>

namespace starquake {

using Words = std::vector<std::string>;

void run_command(const Words& words);
void check_command(const Words& words);
void bench_command(const Words& words);
void devices_command(const Words& words);
void misfit_command(const Words& words);
void trace_command(const Words& words);
void sweep_command(const Words& words);
void compare_command(const Words& words);

}  // namespace starquake
