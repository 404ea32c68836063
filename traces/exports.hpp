#pragma once

// A timeline for other programs. Both throw RunError.

#include <filesystem>

#include "traces/timeline.hpp"

namespace starquake {

/// The task graph, for Graphviz.
void write_dot(const Timeline& timeline, const std::filesystem::path& path);

/// In the Trace Event format, for Perfetto: a track for each worker and each link.
void write_trace_events(const Timeline& timeline, const std::filesystem::path& path);

}  // namespace starquake
