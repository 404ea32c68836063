#include "runtime/cluster.hpp"

#include <unistd.h>

#include <cstdio>
#include <exception>
#include <optional>
#include <string>

#include "runtime/mpi_ranks.hpp"
#include "runtime/node_share.hpp"
#include "support/system/environment.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

/// Whether a variable counts several processes; nothing if it is not set.
std::optional<bool> counts_several(const char* variable) {
  const std::optional<std::string> text = environment_variable(variable);
  return text ? std::optional(parse_number(*text) > 1) : std::nullopt;
}

/// Whether a launcher has started this process as one of several that can find each other.
bool is_launched() {
  for (const char* size : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const std::optional<bool> several = counts_several(size)) return *several;
  }
  return environment_variable("PMIX_RANK") && counts_several("SLURM_STEP_NUM_TASKS").value_or(true);
}

bool is_one_of_slurms_tasks() {
  return counts_several("SLURM_STEP_NUM_TASKS").value_or(false) &&
         environment_variable("SLURM_TASK_PID") == std::to_string(getpid());
}

void warn_of_working_alone(const char* cause) {
  std::fprintf(
      stderr,
      "warning: each process works on its own, since %s. If that is meant, set STARQUAKE_MPI=0.\n",
      cause);
}

}  // namespace

ExitStatus run_job(const std::function<void(const Ranks&)>& work) {
  try {
    const bool may_join = environment_variable("STARQUAKE_MPI") != "0";
    if (may_join) undo_default_binding();  // before any thread starts, which would keep it
    if (may_join && is_launched()) {
#if STARQUAKE_MPI
      return run_with_mpi(work);
#else
      warn_of_working_alone("this build has no MPI");
#endif
    } else if (may_join && is_one_of_slurms_tasks()) {
      warn_of_working_alone("srun was not given --mpi=pmix");
    }
    work(Ranks::alone());
    return ExitStatus::kDone;
  } catch (const std::exception&) {
    const Failure failure = Failure::current();
    failure.print();
    return failure.status;
  }
}

}  // namespace starquake
