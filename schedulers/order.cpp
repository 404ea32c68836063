#include "schedulers/order.hpp"

#include <algorithm>
#include <array>

#include "support/text/sizes.hpp"

namespace starquake {

PassOrder::PassOrder(const Partition& partition, const TaskOrder& order, int phases, int first_step,
                     int steps)
    : partition_(partition),
      phases_(phases),
      first_step_(first_step),
      stages_(steps * phases),
      fused_stages_(order.fused_steps * phases),
      grid_{0, partition.planes(0), 0, partition.planes(1)},
      own_{partition.begin(0, 0), partition.begin(0, partition.count(0)), partition.begin(1, 0),
           partition.begin(1, partition.count(1))},
      size_(order.window.value_or(std::array{grid_.i1, grid_.j1})),
      count_{divide_up(grid_.i1, size_[0]),
             partition.is_shared() ? 1 : divide_up(grid_.j1, size_[1])} {}

Rect PassOrder::columns_of(std::int64_t window) const {
  const auto x = static_cast<int>(window % count_[0]);
  const auto y = static_cast<int>(window / count_[0]);
  // The last ones reach so far that they never fall short of the grid's end.
  const Rect beyond = grid_.trailing(-stages_ * partition_.halo_width());
  return {x * size_[0], x + 1 < count_[0] ? (x + 1) * size_[0] : beyond.i1, y * size_[1],
          y + 1 < count_[1] ? (y + 1) * size_[1] : beyond.j1};
}

std::vector<std::int64_t> PassOrder::blocks_in(const Rect& columns, int trailing) const {
  const Rect last = columns.trailing(trailing * partition_.halo_width());
  const Rect met = Rect{last.i0, columns.i1, last.j0, columns.j1}.within(own_);
  std::vector<std::int64_t> blocks;
  if (met.empty()) return blocks;
  for (int x = partition_.row_at(0, met.i0); x <= partition_.row_at(0, met.i1 - 1); ++x) {
    for (int y = partition_.row_at(1, met.j0); y <= partition_.row_at(1, met.j1 - 1); ++y) {
      blocks.push_back(partition_.index(x, y));
    }
  }
  return blocks;
}

std::vector<std::int64_t> PassOrder::blocks_of(std::int64_t window) const {
  return blocks_in(columns_of(window), stages_ - 1);
}

void PassOrder::for_each_visit(std::int64_t window, const std::function<void(const Visit&)>& body,
                               const std::function<void(const Visit&, const Rect&)>& swept) const {
  for (int stage = 0; stage < stages_; ++stage) {
    Visit visit{.step = first_step_ + stage / phases_, .turn = stage % phases_};
    if (fused_stages_ > 0) {
      const int taken = stage % fused_stages_;
      visit.part = taken == 0 ? Part::fused : Part::rim;
      visit.depth = taken == 0 ? std::min(fused_stages_, stages_ - stage) : taken;
    }
    const Rect columns = columns_of(window).trailing(stage * partition_.halo_width());
    for (const std::int64_t index :
         blocks_in(columns, visit.part == Part::fused ? visit.depth - 1 : 0)) {
      const Block block = partition_.block(index);
      const auto [i, j] = block.begin;
      visit.block = index;
      visit.window = {columns.i0 - i, columns.i1 - i, columns.j0 - j, columns.j1 - j};
      visit.ends_pass =
          stage + 1 == stages_ && visit.window.holds(block.size[0] - 1, block.size[1] - 1);
      if (visit.ends_pass || columns_in(visit, block) > 0) body(visit);
    }
    if (swept) swept(visit, columns);
  }
}

}  // namespace starquake
