#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace starquake {

/// Does jobs in order on a thread of its own. What one throws ends them all, and the next call
/// throws it again.
class Background {
 public:
  /// `capacity` bounds the summed sizes of the jobs that have not ended.
  explicit Background(double capacity) : capacity_(capacity) {}
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  /// Drops the jobs that have not begun.
  ~Background();

  /// Returns when a job of that size fits, or would be the only one.
  void wait_for_room(double size);
  void add(double size, std::function<void()> job);
  /// Returns when all have ended.
  void wait();

 private:
  struct Job {
    double size;
    std::function<void()> work;
  };

  void work();

  double capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;  // the first may be running
  double load_ = 0;
  std::exception_ptr failure_;
  bool closing_ = false;
  std::thread thread_{[this] { work(); }};
};

}  // namespace starquake
