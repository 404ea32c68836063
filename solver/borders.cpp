#include "solver/borders.hpp"

#include <cstddef>
#include <cstdint>

namespace starquake {
namespace {

int tag_of(std::int64_t crossing, int kind, std::size_t kinds) {
  return static_cast<int>(crossing * kinds) + kind;
}

Rect columns_of(const Crossing& crossing, const Shape& shape, int fineness) {
  const Rect face = shape.face(crossing.side).coarsened(fineness);
  const auto [i, j] = crossing.block.begin;
  return {face.i0 + i, face.i1 + i, face.j0 + j, face.j1 + j};
}

}  // namespace

Borders::Borders(Runtime& runtime, const Schemes& schemes, const Partition& partition,
                 const std::vector<BlockData>& blocks, bool pinned)
    : network_(runtime.network()),
      phases_(static_cast<int>(schemes[0].equation->phases().size())),
      kinds_(kind_of(static_cast<int>(schemes.size()), 0, 0)) {
  std::map<int, std::size_t> floats;
  std::size_t footprint = 0;
  for (int kind = 0; kind < std::ssize(kinds_); ++kind) {
    const int copy = kind % BlockPhase::kMaxCopies;
    const int number = kind / BlockPhase::kMaxCopies % phases_;
    const auto& [grid, equation] = schemes[kind / BlockPhase::kMaxCopies / phases_];
    const Phase& phase = equation->phases()[number];
    if (copy >= phase.layout.copies || phase.face_width == 0) continue;
    Kind& own = kinds_[kind] = {equation->last_turn(number), phase.layout};
    for (const Crossing& crossing : partition.outgoing()) {
      if (crossing.is_diagonal && !phase.has_corners) continue;
      const auto [i, j] = crossing.block.begin;
      const BlockPhase& data = blocks[partition.owner(i, j)].zones[grid.zone][number];
      own.outgoing.push_back({crossing.rank, tag_of(crossing.number, kind, kinds_.size()),
                              columns_of(crossing, data.layout, grid.fineness),
                              &data.faces[copy][crossing.side]});
    }
    for (const Crossing& crossing : partition.incoming()) {
      if (crossing.is_diagonal && !phase.has_corners) continue;
      const int tag = tag_of(crossing.number, kind, kinds_.size());
      auto& [shape, buffer] = copies_[tag];
      const Layout layout = block_shape(grid, crossing.block.refined(grid.fineness), phase);
      shape = static_cast<const Shape&>(layout);
      floats[tag] = shape.face_floats(crossing.side);
      footprint += Buffer::footprint(floats[tag]);
      own.incoming.push_back(
          {crossing.rank, tag, columns_of(crossing, shape, grid.fineness), &buffer});
    }
  }
  if (copies_.empty()) return;
  memory_ = std::make_unique<HostMemory>(footprint);
  for (auto& [tag, copy] : copies_) copy.buffer = Buffer(memory_.get(), floats[tag]);
  if (pinned) memory_->pin();
}

const Borders::Copy& Borders::arrival(int zone, int phase, int copy,
                                      const FaceColumn& column) const {
  return copies_.at(tag_of(column.block, kind_of(zone, phase, copy), kinds_.size()));
}

void Borders::exchange(int turn, int steps, const Rect& columns) {
  for (int n = 0; n < std::ssize(kinds_); ++n) {
    const Kind& kind = kinds_[n];
    if (kind.turn != turn || kind.fields.copy_after(steps) != n % BlockPhase::kMaxCopies) continue;
    for (const Link& link : kind.incoming) {
      if (!link.columns.within(columns).empty())
        network_->receive(*link.buffer, link.rank, link.tag, pending_);
    }
    for (const Link& link : kind.outgoing) {
      if (!link.columns.within(columns).empty())
        network_->send(*link.buffer, link.rank, link.tag, pending_);
    }
  }
}

}  // namespace starquake
