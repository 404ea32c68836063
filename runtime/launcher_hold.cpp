#include "runtime/launcher_hold.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <string>

#include "runtime/process_status.hpp"
#include "support/system/environment.hpp"

namespace starquake {
namespace {

// A handler can reach nothing but a global.
std::atomic<pid_t> launcher_id = 0;    // NOLINT(*-avoid-non-const-global-variables)
std::atomic<bool> is_holding = false;  // NOLINT(*-avoid-non-const-global-variables)

bool is_open_mpi(const std::string& process) {
  constexpr std::array kNames{"mpirun", "mpiexec", "orterun", "orted", "prte"};
  std::string name;
  std::ifstream("/proc/" + process + "/comm") >> name;
  return std::ranges::any_of(kNames, [&](const char* known) { return name.starts_with(known); });
}

/// Has the kernel send it SIGCONT when this process ends, even by SIGKILL: a pipe's end that
/// closes signals the owner of the other.
bool continue_at_exit(pid_t process) {
  std::array<int, 2> ends{};
  return pipe2(ends.data(), O_CLOEXEC) == 0 && std::ranges::all_of(ends, [&](int end) {
           return fcntl(end, F_SETOWN, process) == 0 && fcntl(end, F_SETSIG, SIGCONT) == 0 &&
                  fcntl(end, F_SETFL, O_ASYNC) == 0;
         });
}

}  // namespace

void find_launcher() {
  if (!environment_variable("OMPI_COMM_WORLD_SIZE")) return;
  std::int64_t process = getppid();
  while (process > 1 && !is_open_mpi(std::to_string(process)))
    process = process_status(std::to_string(process), "PPid:").value_or(0);
  if (process > 1) launcher_id = static_cast<pid_t>(process);
}

bool hold_launcher(pid_t sender) {
  if (sender <= 0 || sender != launcher_id) return false;
  if (!is_holding.exchange(true) && continue_at_exit(sender)) kill(sender, SIGSTOP);
  return true;
}

bool is_holding_launcher() { return is_holding; }

bool forgo_holding_launcher() { return !is_holding.exchange(true); }

}  // namespace starquake
