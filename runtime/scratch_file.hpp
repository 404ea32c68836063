#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <future>
#include <mutex>
#include <string>
#include <thread>

#include "support/system/files.hpp"

namespace starquake {

/// A file with a thread that reads and writes it. It has no name, so it goes away however the
/// process ends.
class ScratchFile {
 public:
  /// Reserves the bytes. Throws RunError.
  ScratchFile(const std::filesystem::path& folder, double bytes);

  /// Both join a queue. The memory must stay until they are done.
  std::future<void> read(void* to, std::size_t bytes, std::int64_t offset);
  std::future<void> write(const void* from, std::size_t bytes, std::int64_t offset);

  /// Throws RunError if a read or a write has failed. From then on, every read gives zeros.
  void check() const;
  /// The time spent reading and writing since the last call.
  double take_seconds() { return seconds_.exchange(0); }

 private:
  std::future<void> enqueue(std::packaged_task<void()> job);
  void serve(const std::stop_token& stop);
  /// `move` is pread or pwrite. False on a failure, now or earlier.
  template <class Move, class Byte>
  bool transfer(Move move, Byte* memory, std::size_t bytes, std::int64_t offset);

  std::string folder_;
  Descriptor file_;
  std::atomic<int> error_ = 0;
  std::atomic<double> seconds_ = 0;
  std::mutex mutex_;
  std::condition_variable_any wanted_;
  std::deque<std::packaged_task<void()>> queue_;
  std::jthread thread_;
};

}  // namespace starquake
