#include "runtime/buffer.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cstdint>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/sizes.hpp"

namespace starquake {
namespace {

constexpr std::size_t kMargin = 32;  // floats; also keeps the data on a GPU's 128-byte lines

}  // namespace

HostMemory::HostMemory(std::size_t floats)
    : bytes_(floats * sizeof(float)),
      mapping_(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      next_(static_cast<float*>(mapping_)) {
  if (mapping_ == MAP_FAILED) {
    throw RunError(fmt::format("cannot get {} of memory: {}",
                               format_bytes(static_cast<double>(bytes_)), system_error_text()));
  }
  madvise(mapping_, bytes_, MADV_HUGEPAGE);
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

void HostMemory::pin() { pinned_ = starpu_memory_pin(mapping_, bytes_) == 0; }

std::size_t Buffer::footprint(std::size_t floats) {
  return round_up(floats, kMargin) + 2 * kMargin;
}

float* Buffer::on_device(void* interface) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers
  return reinterpret_cast<float*>(STARPU_VARIABLE_GET_PTR(interface)) + kMargin;
}

Buffer::Buffer(HostMemory& memory, std::size_t floats) {
  float* start = memory.take(footprint(floats));
  host_ = start + kMargin;
  starpu_variable_data_register(&handle_, STARPU_MAIN_RAM, reinterpret_cast<std::uintptr_t>(start),
                                footprint(floats) * sizeof(float));
}

Buffer::~Buffer() {
  if (handle_ != nullptr) starpu_data_unregister_no_coherency(handle_);
}

void Buffer::fetch(unsigned node) const {
  if (handle_ != nullptr) starpu_data_fetch_on_node(handle_, node, 0);
}

HostView::HostView(const Buffer& buffer) : buffer_(buffer) {
  if (starpu_data_acquire(buffer.handle(), STARPU_R) != 0) {
    throw RunError("StarPU cannot bring a buffer to the host");
  }
}

}  // namespace starquake
