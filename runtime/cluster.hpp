#pragma once

#include <functional>

#include "support/system/ranks.hpp"

namespace starquake {

/// Does `work` with the other processes that a launcher (mpirun, srun) has started, or alone if
/// there are none; MPI is then never started. Tells the user of a failure, once for the whole job.
ExitStatus run_job(const std::function<void(const Ranks&)>& work);

}  // namespace starquake
