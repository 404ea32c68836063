#pragma once

#include <starpu.h>

#include <optional>

#include "runtime/settings.hpp"

namespace starquake {

/// A task's priority under any policy. Earlier rounds of the order come first, until the small
/// range wraps around; within a round, the tasks that others are waiting for.
int priority_of(std::int64_t round, bool awaited);

/// Our policy, if the settings ask for it. A task that becomes ready goes to its block's owner, so
/// only faces travel. A core without work takes from the nearest other core, but never from a GPU.
std::optional<starpu_sched_policy> custom_policy(const RuntimeSettings& settings);

}  // namespace starquake
