#include "codelets/visit.hpp"

#include <algorithm>

namespace starquake {

Rect core_of(const Block& block, int depth) {
  const auto margin = [&](int side) { return block.has_neighbour[side] ? block.halo * depth : 0; };
  const auto [nx, ny] = block.size;
  const int i0 = std::min(margin(0), nx);
  const int j0 = std::min(margin(2), ny);
  return {i0, std::max(i0, nx - margin(1)), j0, std::max(j0, ny - margin(3))};
}

std::array<Rect, kSides> rim_of(const Block& block, int depth) {
  const Rect core = core_of(block, depth);
  const auto [nx, ny] = block.size;
  return {{{0, core.i0, 0, ny},
           {core.i1, nx, 0, ny},
           {core.i0, core.i1, 0, core.j0},
           {core.i0, core.i1, core.j1, ny}}};
}

std::int64_t columns_in(const Visit& visit, const Block& block) {
  std::int64_t columns = 0;
  for_each_rect(visit, block, [&](int, const Rect& rect) { columns += rect.count(); });
  return columns;
}

}  // namespace starquake
