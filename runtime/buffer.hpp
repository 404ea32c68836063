#pragma once

#include <starpu.h>

#include <cstddef>
#include <utility>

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
  /// Lets GPUs copy from it asynchronously. Pages that exist already are pinned faster.
  void pin();

 private:
  std::size_t bytes_;
  void* mapping_;
  float* next_;
  bool pinned_ = false;
};

/// Floats that StarPU moves between devices. They have a margin on both sides, which vector loads
/// may touch.
class Buffer {
 public:
  /// What a buffer takes of HostMemory.
  static std::size_t footprint(std::size_t floats);
  /// The floats, from what StarPU hands to a codelet.
  static float* on_device(void* interface);

  Buffer() = default;
  Buffer(HostMemory& memory, std::size_t floats);
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(host_, other.host_);
    return *this;
  }
  ~Buffer();

  explicit operator bool() const { return handle_ != nullptr; }
  [[nodiscard]] starpu_data_handle_t handle() const { return handle_; }
  /// Current only before the first task, or under a HostView.
  [[nodiscard]] float* host() const { return host_; }
  /// Copies it to a memory node, and waits.
  void fetch(unsigned node) const;

 private:
  starpu_data_handle_t handle_ = nullptr;
  float* host_ = nullptr;
};

/// Waits for the tasks submitted so far on a buffer, and keeps its host copy readable.
class HostView {
 public:
  explicit HostView(const Buffer& buffer);
  HostView(const HostView&) = delete;
  HostView& operator=(const HostView&) = delete;
  ~HostView() { starpu_data_release(buffer_.handle()); }

  [[nodiscard]] const float* data() const { return buffer_.host(); }

 private:
  const Buffer& buffer_;
};

}  // namespace starquake
