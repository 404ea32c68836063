#pragma once

#include <filesystem>
#include <optional>

#include "scenario/machine.hpp"

namespace starquake {

/// What a control group (a container, a batch job) allows.
struct Quota {
  std::optional<double> cores;
  std::optional<double> memory_bytes;
};

/// The tightest limits from `root` down to its `group`, in the cgroup v2 or v1 layout.
Quota read_quota(const std::filesystem::path& root, const std::filesystem::path& group);

/// Cuts the machine down to what this process's control groups allow.
void apply_quotas(Machine& machine);

}  // namespace starquake
