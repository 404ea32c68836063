#pragma once

// When Open MPI's mpirun is signalled, it sends its ranks SIGTERM and, a second later at most,
// SIGKILL. Only mpirun's own user can set that time, and ranks that outlived it would abort. So a
// rank that needs longer for a checkpoint suspends the launcher until it has ended.

#include <sys/types.h>

namespace starquake {

/// Looks for mpirun, or its daemon on this node, among the ancestors of this process.
void find_launcher();

/// For a signal's handler. If the sender is that launcher, suspends it until this process ends,
/// in whatever way, and returns true.
bool hold_launcher(pid_t sender);

bool is_holding_launcher();
/// For a process that is about to need its launcher. False if it holds that already.
bool forgo_holding_launcher();

}  // namespace starquake
