#include "app/interrupt.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>

#include "runtime/launcher_hold.hpp"

namespace starquake {
namespace {

/// The second in which the first signal came, plus one; 0 before. A handler can reach nothing but
/// a global.
std::atomic<std::time_t> interrupted_at = 0;  // NOLINT(*-avoid-non-const-global-variables)
std::atomic<bool> wants_checkpoint = false;   // NOLINT(*-avoid-non-const-global-variables)

void note_signal(int number, siginfo_t* info, void* /*context*/) {
  const int error = errno;
  const bool is_from_launcher = info->si_code == SI_USER && hold_launcher(info->si_pid);
  errno = error;
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  std::time_t first = 0;
  // Launchers signal both the process and its group, so a prompt repeat is the same request.
  if (interrupted_at.compare_exchange_strong(first, now.tv_sec + 1) || now.tv_sec <= first) return;
  // Only a person's repeat means impatience.
  if (is_from_launcher || (number != SIGINT && number != SIGTERM)) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void handle(int number, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  sigaction(number, &action, nullptr);
}

bool is_ignored(int number) {
  struct sigaction action {};
  return sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

void catch_interrupts() {
  find_launcher();
  for (const int number : {SIGINT, SIGTERM, SIGXCPU}) handle(number, note_signal);
  if (!is_ignored(SIGHUP)) handle(SIGHUP, note_signal);  // as it is under nohup
}

void catch_checkpoint_requests() {
  for (const int number : {SIGUSR1, SIGUSR2})
    handle(number, [](int, siginfo_t*, void*) { wants_checkpoint = true; });
}

bool take_checkpoint_request() { return wants_checkpoint.exchange(false); }

bool is_interrupted() { return interrupted_at != 0; }

}  // namespace starquake
