#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <vector>

#include "runtime/processors.hpp"

namespace starquake {

/// What each processor has done since StarPU started. Any thread may use it.
class Activity {
 public:
  struct Tally {
    double busy_seconds = 0;   // with at least one task under way
    std::int64_t columns = 0;  // advanced by one phase
    double peak_bytes = 0;     // of a GPU
  };

  /// The processors must outlive it.
  explicit Activity(const Processors& processors)
      : processors_(processors), meters_(processors.count()) {}

  void begin(int worker);
  void end(int worker, std::int64_t columns);

  /// By processor, of the tasks that have ended.
  [[nodiscard]] std::vector<Tally> tallies() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct alignas(64) Meter {
    mutable std::mutex mutex;
    Tally tally;
    int running = 0;
    Clock::time_point since;
  };

  const Processors& processors_;
  std::vector<Meter> meters_;
};

}  // namespace starquake
