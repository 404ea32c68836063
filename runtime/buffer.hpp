#pragma once

#include <starpu.h>

#include <array>
#include <cstddef>
#include <string>
#include <utility>

#include "runtime/host_memory.hpp"

namespace starquake {

/// Floats that StarPU moves between devices. They have a margin on both sides, which vector loads
/// may touch.
class Buffer {
 public:
  static constexpr std::size_t kMargin =
      32;  // floats; also keeps the data on a GPU's 128-byte lines

  /// What a buffer takes of HostMemory.
  static std::size_t footprint(std::size_t floats);
  /// The floats, from what StarPU hands to a codelet.
  static float* on_device(void* interface);

  Buffer() = default;
  /// Its home is in `memory`. With null it has none, can go to disk, and must first be written.
  Buffer(HostMemory* memory, std::size_t floats);
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Buffer();

  explicit operator bool() const { return handle_ != nullptr; }
  [[nodiscard]] starpu_data_handle_t handle() const { return handle_; }
  /// With its margins.
  [[nodiscard]] std::size_t floats() const { return starpu_data_get_size(handle_) / sizeof(float); }
  /// Current only under a HostView. Null for an empty buffer.
  [[nodiscard]] float* host() const;

  /// For traces: what it holds, and its block's rows along x and y.
  void label(const std::string& name, const std::array<int, 2>& rows) const;

  /// Whether every task submitted on it has ended.
  [[nodiscard]] bool is_idle() const;
  /// Copies it to a memory node, and waits.
  void fetch(unsigned node) const;
  void start_fetching(unsigned node) const;
  /// Frees its copy on a node, unless that is its home. If the copy is the only one, it is first
  /// saved `to` another node. The buffer must be idle.
  void evict(unsigned node, unsigned to) const;
  void start_saving(unsigned node, unsigned to) const;
  /// Brings an idle buffer home, and leaves its room on the GPUs for others of the same size.
  /// Freeing it there would stop the GPU.
  void retire() const;

 private:
  starpu_data_handle_t handle_ = nullptr;
};

/// Waits for the tasks submitted so far on a buffer, and holds it on the host.
class HostView {
 public:
  /// The mode is STARPU_R, or STARPU_W for a buffer's first filling. That starts from zeros if it
  /// `clears`.
  explicit HostView(const Buffer& buffer, starpu_data_access_mode mode = STARPU_R,
                    bool clears = true);
  HostView(const HostView&) = delete;
  HostView& operator=(const HostView&) = delete;
  ~HostView() { starpu_data_release(buffer_.handle()); }

  [[nodiscard]] const float* data() const { return data_; }

 private:
  const Buffer& buffer_;
  const float* data_;
};

}  // namespace starquake
