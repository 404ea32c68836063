#include "runtime/host_memory.hpp"

#include <fmt/format.h>
#include <linux/mempolicy.h>
#include <starpu.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

#include "runtime/process_status.hpp"
#include "support/error.hpp"
#include "support/system/files.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// Smaller allocations would waste too much of their pages.
constexpr std::size_t kSmallestMapping = 64 << 10;

/// Null on a failure.
void* map_huge_pages(std::size_t bytes) {
  void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  madvise(mapping, bytes, MADV_HUGEPAGE);
  return mapping;
}

int allocate(unsigned /*node*/, void** memory, std::size_t bytes, int /*flags*/) {
  constexpr std::size_t kLine = 128;
  *memory = bytes < kSmallestMapping ? std::aligned_alloc(kLine, round_up(bytes, kLine))
                                     : map_huge_pages(bytes);
  return *memory == nullptr ? -ENOMEM : 0;
}

int release(unsigned /*node*/, void* memory, std::size_t bytes, int /*flags*/) {
  if (bytes >= kSmallestMapping) return munmap(memory, bytes);
  std::free(memory);
  return 0;
}

}  // namespace

HostMemory::HostMemory(std::size_t floats)
    : bytes_(std::max<std::size_t>(floats, 1) * sizeof(float)),
      mapping_(map_huge_pages(bytes_)),
      next_(static_cast<float*>(mapping_)) {
  if (mapping_ == nullptr) {
    throw RunError(fmt::format("cannot get {} of memory: {}",
                               format_bytes(static_cast<double>(bytes_)), system_error_text()));
  }
}

HostMemory::~HostMemory() {
  if (pinned_) starpu_memory_unpin(mapping_, bytes_);
  munmap(mapping_, bytes_);
}

float* HostMemory::take(std::size_t floats) {
  if (next_ + floats > static_cast<float*>(mapping_) + bytes_ / sizeof(float)) {
    throw std::logic_error("the buffers outgrow their memory");
  }
  return std::exchange(next_, next_ + floats);
}

void HostMemory::prefer_node(std::size_t floats, int numa_node) {
  constexpr std::size_t kBits = 64;
  std::vector<std::uint64_t> nodes(numa_node / kBits + 1);
  nodes.back() = std::uint64_t{1} << (numa_node % kBits);
  const auto begin = reinterpret_cast<std::uintptr_t>(next_);
  const std::uintptr_t in_page = begin % sysconf(_SC_PAGESIZE);
  // Where a container forbids this, the pages go to the node of the thread that fills them.
  syscall(SYS_mbind, begin - in_page, in_page + floats * sizeof(float), MPOL_PREFERRED,
          nodes.data(), nodes.size() * kBits + 1, 0);
}

void HostMemory::pin() { pinned_ = starpu_memory_pin(mapping_, bytes_) == 0; }

MappedAllocations::MappedAllocations() { starpu_malloc_set_hooks(allocate, release); }

MappedAllocations::~MappedAllocations() { starpu_malloc_set_hooks(nullptr, nullptr); }

double peak_resident_bytes() {
  if (const auto kibibytes = process_status("self", "VmHWM:")) {
    return 1024.0 * static_cast<double>(*kibibytes);
  }
  // Second best: this figure survives exec, so it is never below the size of the launcher.
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace starquake
