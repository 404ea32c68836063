#include "runtime/disk.hpp"

#include "support/error.hpp"

namespace starquake {
namespace {

/// What StarPU holds of a transfer under way, until it frees the request.
using Request = std::future<void>;

}  // namespace

void Disk::attach() {
  operations_.plug = [](void* disk, starpu_ssize_t) { return disk; };
  operations_.unplug = [](void*) {};
  operations_.bandwidth = [](unsigned, void*) { return 1; };
  operations_.alloc = [](void* disk, std::size_t bytes) -> void* {
    return static_cast<Disk*>(disk)->allocate(bytes);
  };
  operations_.free = [](void* disk, void* extent, std::size_t bytes) {
    static_cast<Disk*>(disk)->release(static_cast<Extent*>(extent), bytes);
  };
  operations_.read = [](auto... arguments) {
    read(arguments...).wait();
    return 0;
  };
  operations_.write = [](auto... arguments) {
    write(arguments...).wait();
    return 0;
  };
  operations_.async_read = [](auto... arguments) -> void* {
    return new Request(read(arguments...));
  };
  operations_.async_write = [](auto... arguments) -> void* {
    return new Request(write(arguments...));
  };
  operations_.wait_request = [](void* request) { static_cast<Request*>(request)->wait(); };
  operations_.test_request = [](void* request) -> int {
    return static_cast<Request*>(request)->wait_for(std::chrono::seconds(0)) ==
           std::future_status::ready;
  };
  operations_.free_request = [](void* request) { delete static_cast<Request*>(request); };

  const int node = starpu_disk_register(&operations_, this, /*size=*/-1);
  if (node < 0) throw RunError("StarPU refuses the scratch file");
  node_ = node;
}

std::future<void> Disk::read(void* disk, void* extent, void* to, off_t offset, std::size_t bytes) {
  return static_cast<Disk*>(disk)->file_.read(to, bytes,
                                              static_cast<Extent*>(extent)->offset + offset);
}

std::future<void> Disk::write(void* disk, void* extent, const void* from, off_t offset,
                              std::size_t bytes) {
  return static_cast<Disk*>(disk)->file_.write(from, bytes,
                                               static_cast<Extent*>(extent)->offset + offset);
}

double Disk::peak_bytes() {
  const std::scoped_lock lock(mutex_);
  return static_cast<double>(end_);
}

Disk::Extent* Disk::allocate(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = unused_.find(bytes); found != unused_.end()) {
    return unused_.extract(found).mapped();
  }
  extents_.push_back({end_});
  end_ += static_cast<std::int64_t>(bytes);
  return &extents_.back();
}

void Disk::release(Extent* extent, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  unused_.emplace(bytes, extent);
}

}  // namespace starquake
