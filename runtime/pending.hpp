#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

namespace starquake {

/// Counts one simulation's tasks or messages that have not ended. StarPU's own count would include
/// those of every other in the process.
class Pending {
 public:
  void add();
  /// From any thread, with the columns that a task has advanced by one phase.
  void end(std::int64_t columns = 0);

  [[nodiscard]] std::int64_t count() const;
  /// Of all that have ended.
  [[nodiscard]] std::int64_t columns() const;
  /// Returns when at most that many are left. Now and then it calls `meanwhile`, which may throw.
  void wait(std::int64_t most = 0, const std::function<void()>& meanwhile = {});

 private:
  mutable std::mutex mutex_;
  std::condition_variable fell_;
  std::int64_t count_ = 0;
  std::int64_t columns_ = 0;
  std::int64_t awaited_ = -1;
};

}  // namespace starquake
