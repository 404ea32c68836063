#include "solver/stager.hpp"

#include "support/system/waiting.hpp"

namespace starquake {
namespace {

Stager::Window only_in(Stager::Window window, const Stager::Window& other,
                       const Stager::Window& third) {
  std::erase_if(window, [&](const auto& entry) {
    return other.contains(entry.first) || third.contains(entry.first);
  });
  return window;
}

}  // namespace

void Stager::admit(Window next, const std::function<void()>& waiting) {
  const Window leaving = only_in(previous_, current_, next);
  const Window arriving = only_in(next, current_, previous_);
  for (const auto& entry : leaving) wait_until([&] { return entry.first->is_idle(); }, waiting);
  if (disk_ == STARPU_MAIN_RAM) {
    exchange_on_gpus(leaving, arriving);
  } else if (processors_.gpus() == 0) {
    exchange_on_host(leaving, arriving, waiting);
  } else {
    exchange_through_host(leaving, arriving, waiting);
  }
  previous_ = std::exchange(current_, std::move(next));
}

void Stager::exchange_on_gpus(const Window& leaving, const Window& arriving) const {
  // Both directions of the bus work at once. What has not changed is not copied back.
  for (const auto& [buffer, processor] : leaving) buffer->start_fetching(STARPU_MAIN_RAM);
  for (const auto& [buffer, processor] : arriving)
    buffer->start_fetching(processors_.memory_node(processor));
  for (const auto& [buffer, processor] : leaving) buffer->retire();
}

void Stager::exchange_on_host(const Window& leaving, const Window& arriving,
                              const std::function<void()>& waiting) const {
  for (const auto& [buffer, processor] : leaving) buffer->start_saving(STARPU_MAIN_RAM, disk_);
  for (const auto& [buffer, processor] : leaving) {
    buffer->evict(STARPU_MAIN_RAM, disk_);
    waiting();
  }
  for (const auto& [buffer, processor] : arriving) buffer->start_fetching(STARPU_MAIN_RAM);
  // A core that took a task now would wait for its data, and leave the last window's tasks.
  for (const auto& [buffer, processor] : arriving) {
    buffer->fetch(STARPU_MAIN_RAM);
    waiting();
  }
}

/// The host holds one buffer at a time.
void Stager::exchange_through_host(const Window& leaving, const Window& arriving,
                                   const std::function<void()>& waiting) const {
  for (const auto& [buffer, processor] : leaving) {
    for (int gpu = 0; gpu < processors_.gpus(); ++gpu)
      buffer->evict(processors_.memory_node(gpu), STARPU_MAIN_RAM);
    buffer->evict(STARPU_MAIN_RAM, disk_);
    waiting();
  }
  for (const auto& [buffer, processor] : arriving) {
    buffer->fetch(processors_.memory_node(processor));
    buffer->evict(STARPU_MAIN_RAM, disk_);
    waiting();
  }
}

}  // namespace starquake
