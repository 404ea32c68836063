#include "support/system/background.hpp"

#include <cmath>

namespace starquake {

Background::~Background() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Background::wait_for_room(double size) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || jobs_.empty() || load_ + size <= capacity_; });
  if (failure_) std::rethrow_exception(failure_);
}

void Background::add(double size, std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  jobs_.push_back({size, std::move(job)});
  load_ += size;
  changed_.notify_all();
}

void Background::wait() { wait_for_room(HUGE_VAL); }

void Background::work() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return closing_ || !jobs_.empty(); });
    if (closing_) return;
    Job& job = jobs_.front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      job.work();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    load_ -= job.size;
    jobs_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace starquake
