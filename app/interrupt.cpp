#include "app/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace starquake {
namespace {

/// The second in which the first signal came, plus one; 0 before. A handler can reach nothing but
/// a global.
std::atomic<std::time_t> interrupted_at = 0;  // NOLINT(*-avoid-non-const-global-variables)
std::atomic<bool> wants_checkpoint = false;   // NOLINT(*-avoid-non-const-global-variables)

void note_signal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  std::time_t first = 0;
  // Launchers signal both the process and its group, so a prompt repeat is the same request.
  if (!interrupted_at.compare_exchange_strong(first, now.tv_sec + 1) && now.tv_sec > first) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

void handle(int number, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) handle(number, note_signal);
}

void catch_checkpoint_requests() {
  handle(SIGUSR1, [](int) { wants_checkpoint = true; });
}

bool take_checkpoint_request() { return wants_checkpoint.exchange(false); }

bool is_interrupted() { return interrupted_at != 0; }

}  // namespace starquake
