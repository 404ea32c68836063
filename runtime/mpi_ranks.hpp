#pragma once

#include <functional>

#include "support/system/ranks.hpp"

namespace starquake {

/// `run_job` under a launcher. Only in builds with MPI.
ExitStatus run_with_mpi(const std::function<void(const Ranks&)>& work);

}  // namespace starquake
