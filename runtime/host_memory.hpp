#pragma once

#include <cstddef>

namespace starquake {

/// One zero-filled mapping of huge pages that buffers are cut from.
class HostMemory {
 public:
  /// Throws RunError.
  explicit HostMemory(std::size_t floats);
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;
  ~HostMemory();

  float* take(std::size_t floats);
  /// The floats of the next take() go to that NUMA node when first touched, if it has room.
  void prefer_node(std::size_t floats, int numa_node);
  /// Lets GPUs copy from it asynchronously. Pages that exist already are pinned faster.
  void pin();

 private:
  std::size_t bytes_;
  void* mapping_;
  float* next_;
  bool pinned_ = false;
};

/// While it lives, StarPU's own host allocations are mappings of huge pages. Through malloc(),
/// freed blocks stay resident, and the process can reach twice its cap. It must outlive StarPU.
class MappedAllocations {
 public:
  MappedAllocations();
  MappedAllocations(const MappedAllocations&) = delete;
  MappedAllocations& operator=(const MappedAllocations&) = delete;
  ~MappedAllocations();
};

/// The most that this process has had resident.
double peak_resident_bytes();

}  // namespace starquake
