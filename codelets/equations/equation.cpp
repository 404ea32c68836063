#include "codelets/equations/equation.hpp"

namespace starquake {

void for_each_tile(const std::array<int, 3>& all, const std::array<int, 3>& size, int i,
                   const std::function<void(const NodeBox&)>& body) {
  if (i >= all[0]) return;
  const int first = i - i % size[0];
  const int planes = std::min(size[0], all[0] - first);
  int tile = 0;
  for (int j = 0; j < all[1]; j += size[1]) {
    for (int k = 0; k < all[2]; k += size[2]) {
      if (tile++ % planes != i - first) continue;
      body({{first, j, k}, {planes, std::min(size[1], all[1] - j), std::min(size[2], all[2] - k)}});
    }
  }
}

}  // namespace starquake
