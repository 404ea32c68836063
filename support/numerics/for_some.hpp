#pragma once

#include <cstddef>

namespace starquake {

/// Calls body(n) for up to `most` of `count` items, evenly spread.
template <class Body>
void for_some(std::size_t count, std::size_t most, const Body& body) {
  for (std::size_t n = 0; n < count; n += 1 + count / most) body(n);
}

}  // namespace starquake
