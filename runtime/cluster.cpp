#include "runtime/cluster.hpp"

#include <algorithm>
#include <exception>
#include <functional>
#include <string>

#include <unistd.h>
#include "runtime/mpi_ranks.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

namespace starquake {
namespace {

/// Whether a launcher has started this process as one of several.
bool is_launched() {
  if (environment_variable("STARQUAKE_MPI") == "0") return false;
  for (const char* size : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const auto text = environment_variable(size)) return parse_number(*text) > 1;
  }
  return environment_variable("PMIX_RANK").has_value();  // PMIx does not say how many
}

/// Without a process manager, MPI would run the whole case once for each task.
void refuse_unconnected_tasks() {
  const auto tasks = environment_variable("SLURM_STEP_NUM_TASKS");
  const bool is_task = environment_variable("SLURM_TASK_PID") == std::to_string(getpid());
  if (is_task && tasks && parse_number(*tasks) > 1 &&
      environment_variable("STARQUAKE_MPI") != "0") {
    throw InputError(
        "srun has started several tasks that cannot find each other: add --mpi=pmix, or set "
        "STARQUAKE_MPI=0 to run them apart");
  }
}

}  // namespace

ExitStatus run_job(const std::function<void(const Ranks&)>& work) {
  try {
    if (is_launched()) {
#if STARQUAKE_MPI
      return run_with_mpi(work);
#else
      throw InputError(
          "a launcher has started several processes, but this build has no MPI. Set "
          "STARQUAKE_MPI=0 to run them apart");
#endif
    }
    refuse_unconnected_tasks();
    work(Ranks::alone());
    return ExitStatus::kDone;
  } catch (const std::exception&) {
    const Failure failure = Failure::current();
    failure.print();
    return failure.status;
  }
}

}  // namespace starquake
