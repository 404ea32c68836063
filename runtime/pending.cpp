#include "runtime/pending.hpp"

#include <chrono>

namespace starquake {

void Pending::add() {
  const std::scoped_lock lock(mutex_);
  ++count_;
}

void Pending::end(std::int64_t columns) {
  const std::scoped_lock lock(mutex_);
  columns_ += columns;
  if (--count_ == awaited_) fell_.notify_one();
}

std::int64_t Pending::count() const {
  const std::scoped_lock lock(mutex_);
  return count_;
}

std::int64_t Pending::columns() const {
  const std::scoped_lock lock(mutex_);
  return columns_;
}

void Pending::wait(std::int64_t most, const std::function<void()>& meanwhile) {
  constexpr std::chrono::milliseconds kPeriod(100);
  std::unique_lock lock(mutex_);
  awaited_ = most;
  while (!fell_.wait_for(lock, kPeriod, [&] { return count_ <= most; })) {
    lock.unlock();
    if (meanwhile) meanwhile();
    lock.lock();
  }
  awaited_ = -1;
}

}  // namespace starquake
