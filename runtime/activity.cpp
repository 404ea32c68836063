#include "runtime/activity.hpp"

#include <starpu.h>

#include <algorithm>
#include <utility>

namespace starquake {

void Activity::begin(int worker) {
  const int processor = processors_.of_worker(worker);
  Meter& meter = meters_[processor];
  const std::scoped_lock lock(meter.mutex);
  if (meter.running++ == 0) meter.since = Clock::now();
  if (processors_.is_gpu(processor)) {
    const auto used =
        static_cast<double>(starpu_memory_get_used(processors_.memory_node(processor)));
    meter.tally.peak_bytes = std::max(meter.tally.peak_bytes, used);
  }
}

void Activity::end(int worker, std::int64_t columns) {
  Meter& meter = meters_[processors_.of_worker(worker)];
  const std::scoped_lock lock(meter.mutex);
  const Clock::time_point now = Clock::now();
  meter.tally.busy_seconds +=
      std::chrono::duration<double>(now - std::exchange(meter.since, now)).count();
  meter.tally.columns += columns;
  --meter.running;
}

std::vector<Activity::Tally> Activity::tallies() const {
  std::vector<Tally> all;
  for (const Meter& meter : meters_) {
    const std::scoped_lock lock(meter.mutex);
    all.push_back(meter.tally);
  }
  return all;
}

}  // namespace starquake
