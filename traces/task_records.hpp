#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "traces/timeline.hpp"

namespace starquake {

/// Gives the timeline's tasks their graph and their times of submission, from StarPU's tasks.rec.
/// The time loop began at `origin`, in that file's milliseconds. Throws InputError.
void read_task_records(const std::filesystem::path& file, double origin, Timeline& timeline);

/// StarPU begins a name with "3_" for rank 3 if there are several. Takes that off, and returns the
/// rank; 0 if there is none.
int take_rank(std::string_view& name);

/// A job's number, different on each rank; nothing if it is not one.
std::optional<std::int64_t> job_number(std::string_view name);

}  // namespace starquake
