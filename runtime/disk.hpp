#pragma once

#include <starpu.h>

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>

#include "runtime/scratch_file.hpp"

namespace starquake {

/// StarPU's disk node, on one scratch file. StarPU's own back ends abort on a full disk and leave
/// their files behind.
class Disk {
 public:
  /// Reserves the bytes. Throws RunError.
  Disk(const std::filesystem::path& folder, double bytes) : file_(folder, bytes) {}

  /// Adds it to the running StarPU, which it must outlive.
  void attach();

  [[nodiscard]] unsigned node() const { return node_; }
  [[nodiscard]] ScratchFile& file() { return file_; }
  [[nodiscard]] double peak_bytes();

 private:
  /// A buffer's place in the file.
  struct Extent {
    std::int64_t offset;
  };

  Extent* allocate(std::size_t bytes);
  void release(Extent* extent, std::size_t bytes);
  static std::future<void> read(void* disk, void* extent, void* to, off_t offset,
                                std::size_t bytes);
  static std::future<void> write(void* disk, void* extent, const void* from, off_t offset,
                                 std::size_t bytes);

  ScratchFile file_;
  starpu_disk_ops operations_{};
  unsigned node_ = 0;
  std::mutex mutex_;  // guards the rest
  std::deque<Extent> extents_;
  std::multimap<std::size_t, Extent*> unused_;  // by size
  std::int64_t end_ = 0;
};

}  // namespace starquake
