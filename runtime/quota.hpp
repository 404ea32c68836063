#pragma once

#include <filesystem>
#include <optional>

#include "runtime/machine.hpp"

namespace starquake {

/// What a control group (a container, a batch job) allows.
struct Quota {
  std::optional<double> cores;
  std::optional<double> memory_bytes;
};

/// The tightest limits from `root` down to its `group`, in the cgroup v2 or v1 layout.
Quota read_quota(const std::filesystem::path& root, const std::filesystem::path& group);

/// The tightest of all the groups that a process's /proc/PID/cgroup lists.
Quota read_quotas(const std::filesystem::path& root, const std::filesystem::path& listing);

/// Cuts the machine down to what this process's control groups allow.
void apply_quotas(Machine& machine);

}  // namespace starquake
