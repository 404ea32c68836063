#include "runtime/buffer.hpp"

#include <cstdint>
#include <cstring>

#include "support/error.hpp"
#include "support/system/waiting.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

struct Status {
  int allocated = 0;
  int valid = 0;
  int requested = 0;
};

Status status_on(starpu_data_handle_t handle, unsigned node) {
  Status status;
  starpu_data_query_status(handle, static_cast<int>(node), &status.allocated, &status.valid,
                           &status.requested);
  return status;
}

bool is_home(starpu_data_handle_t handle, unsigned node) {
  return starpu_data_get_home_node(handle) == static_cast<int>(node);
}

/// Whether evicting it from the node takes its only copy.
bool would_be_lost(starpu_data_handle_t handle, unsigned node) {
  for (unsigned other = 0; other < starpu_memory_nodes_get_count(); ++other) {
    if (other != node && status_on(handle, other).valid != 0) return false;
  }
  return !is_home(handle, node);
}

}  // namespace

std::size_t Buffer::footprint(std::size_t floats) {
  return round_up(floats, kMargin) + 2 * kMargin;
}

float* Buffer::on_device(void* interface) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers
  return reinterpret_cast<float*>(STARPU_VARIABLE_GET_PTR(interface)) + kMargin;
}

Buffer::Buffer(HostMemory* memory, std::size_t floats) {
  const float* home = memory == nullptr ? nullptr : memory->take(footprint(floats));
  starpu_variable_data_register(&handle_, memory == nullptr ? -1 : STARPU_MAIN_RAM,
                                reinterpret_cast<std::uintptr_t>(home),
                                footprint(floats) * sizeof(float));
}

Buffer::~Buffer() {
  if (handle_ != nullptr) starpu_data_unregister_no_coherency(handle_);
}

float* Buffer::host() const {
  if (handle_ == nullptr) return nullptr;
  return on_device(starpu_data_get_interface_on_node(handle_, STARPU_MAIN_RAM));
}

void Buffer::label(const std::string& name, const std::array<int, 2>& rows) const {
  if (handle_ == nullptr) return;
  starpu_data_set_name(handle_, name.c_str());
  starpu_data_set_coordinates(handle_, 2, rows[0], rows[1]);
}

bool Buffer::is_idle() const {
  if (starpu_data_acquire_on_node_try(handle_, STARPU_ACQUIRE_NO_NODE, STARPU_RW) != 0)
    return false;
  starpu_data_release_on_node(handle_, STARPU_ACQUIRE_NO_NODE);
  return true;
}

// StarPU's own waits would keep a core spinning.
void Buffer::fetch(unsigned node) const {
  wait_until([&] { return status_on(handle_, node).valid != 0; }, [&] { start_fetching(node); });
}

void Buffer::start_fetching(unsigned node) const {
  const Status status = status_on(handle_, node);
  if (status.valid == 0 && status.requested == 0)
    starpu_data_fetch_on_node(handle_, node, /*async=*/1);
}

void Buffer::start_saving(unsigned node, unsigned to) const {
  if (would_be_lost(handle_, node)) start_fetching(to);
}

void Buffer::evict(unsigned node, unsigned to) const {
  if (is_home(handle_, node)) return;
  if (would_be_lost(handle_, node)) fetch(to);
  // A worker may hold it for a moment longer. After that, StarPU evicts it when it needs the room.
  int attempts = 100;
  wait_until(
      [&] {
        return status_on(handle_, node).allocated == 0 ||
               starpu_data_evict_from_node(handle_, node) == 0 || --attempts == 0;
      },
      [] {});
}

void Buffer::retire() const {
  fetch(STARPU_MAIN_RAM);
  // This puts its allocations in StarPU's cache, and disowns the home copy without touching it.
  starpu_data_invalidate(handle_);
  starpu_data_acquire(handle_, STARPU_W);
  starpu_data_release(handle_);
}

HostView::HostView(const Buffer& buffer, starpu_data_access_mode mode, bool clears)
    : buffer_(buffer) {
  if (starpu_data_acquire(buffer.handle(), mode) != 0) {
    throw RunError("StarPU cannot bring a buffer to the host");
  }
  data_ = buffer.host();
  if (mode == STARPU_W && clears && starpu_data_get_home_node(buffer.handle()) < 0) {
    std::memset(buffer.host() - Buffer::kMargin, 0, starpu_data_get_size(buffer.handle()));
  }
}

}  // namespace starquake
