#pragma once

#include <filesystem>

#include "traces/timeline.hpp"

namespace starquake {

/// Gives the timeline's tasks their graph and their times of submission, from StarPU's tasks.rec.
/// The time loop began at `origin`, in that file's milliseconds. Throws InputError.
void read_task_records(const std::filesystem::path& file, double origin, Timeline& timeline);

}  // namespace starquake
