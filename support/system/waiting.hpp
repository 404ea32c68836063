#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace starquake {

/// Polls `done`, and calls `meanwhile` in between, which may throw. It oversleeps by about a
/// sixteenth of the wait at most, and takes little from the threads that work.
template <class Done, class Meanwhile>
void wait_until(const Done& done, const Meanwhile& meanwhile) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  while (!done()) {
    meanwhile();
    std::this_thread::sleep_for(std::clamp<Clock::duration>(
        (Clock::now() - start) / 16, std::chrono::microseconds(10), std::chrono::milliseconds(10)));
  }
}

}  // namespace starquake
