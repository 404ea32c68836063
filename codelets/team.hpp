#pragma once

#include <atomic>
#include <thread>

namespace starquake {

/// One of the cores that share a task.
class Team {
 public:
  /// All members have the same `arrivals`, which starts at 0.
  Team(int rank, int size, int& arrivals) : rank_(rank), size_(size), arrivals_(arrivals) {}

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Returns when every member has called it as often.
  void meet() {
    expected_ += size_;
    ++arrivals_;
    while (arrivals_ < expected_) std::this_thread::yield();
  }

 private:
  int rank_;
  int size_;
  std::atomic_ref<int> arrivals_;
  int expected_ = 0;
};

}  // namespace starquake
