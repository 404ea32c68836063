#pragma once

#include <functional>
#include <map>

#include "runtime/buffer.hpp"
#include "runtime/runtime.hpp"

namespace starquake {

/// Moves buffers in and out of the fast memory while the workers compute. The wavefront knows
/// which will be needed, where StarPU could only guess.
class Stager {
 public:
  /// The buffers of a window, each with the processor that owns its block.
  using Window = std::map<const Buffer*, int>;

  /// The runtime must outlive it.
  explicit Stager(const Runtime& runtime)
      : processors_(runtime.processors()), disk_(runtime.overflow_node()) {}

  /// Call it between submitting one window and the next. It waits for what only the window before
  /// those uses, and exchanges that for what the next one lacks. It calls `waiting` now and then.
  void admit(Window next, const std::function<void()>& waiting);

 private:
  void exchange_on_gpus(const Window& leaving, const Window& arriving) const;
  void exchange_on_host(const Window& leaving, const Window& arriving,
                        const std::function<void()>& waiting) const;
  void exchange_through_host(const Window& leaving, const Window& arriving,
                             const std::function<void()>& waiting) const;

  const Processors& processors_;
  unsigned disk_;  // the host's node if there is none
  Window previous_;
  Window current_;
};

}  // namespace starquake
