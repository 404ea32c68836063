#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "support/system/ranks.hpp"

namespace starquake {

/// Ends all ranks of a job when one fails, with one message.
///
/// A rank that fails tells the first. That one prints the first failure that it hears of, and
/// tells all. They then have a moment to tidy up, since they may be waiting for faces that will
/// never come.
class Alarm {
 public:
  explicit Alarm(const Ranks& ranks);
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm();

  /// Only the first call counts.
  void raise(const Failure& failure);
  /// The failure that ends the job, once the user has been told.
  [[nodiscard]] std::optional<Failure> verdict() const;

 private:
  using Clock = std::chrono::steady_clock;

  void watch();
  void listen();
  void judge(const Failure& failure);

  const Ranks& ranks_;
  mutable std::mutex mutex_;
  std::condition_variable woken_;
  std::optional<Failure> own_;
  std::optional<Failure> verdict_;
  bool closing_ = false;
  // The watching thread's alone:
  std::optional<Clock::time_point> alarmed_;
  std::optional<Clock::time_point> judged_;
  std::optional<Failure> heard_;
  bool reported_ = false;
  std::thread thread_{[this] { watch(); }};
};

}  // namespace starquake
