#include "solver/borders.hpp"

#include <cstddef>
#include <cstdint>

namespace starquake {
namespace {

int tag_of(std::int64_t crossing, int kind, std::size_t kinds) {
  return static_cast<int>(crossing * kinds) + kind;
}

Rect columns_of(const Crossing& crossing, const Shape& shape) {
  const Rect face = shape.face(crossing.side);
  const auto [i, j] = crossing.block.begin;
  return {face.i0 + i, face.i1 + i, face.j0 + j, face.j1 + j};
}

}  // namespace

Borders::Borders(Runtime& runtime, const Grid& grid, const Partition& partition,
                 const std::vector<std::vector<BlockPhase>>& blocks, bool pinned)
    : network_(runtime.network()),
      outgoing_(blocks[0].size() * BlockPhase::kMaxCopies),
      incoming_(outgoing_.size()) {
  for (const BlockPhase& data : blocks[0]) fields_.push_back(data.layout.fields);
  const std::size_t kinds = outgoing_.size();
  std::map<int, std::size_t> floats;
  std::size_t footprint = 0;
  for (int kind = 0; kind < std::ssize(outgoing_); ++kind) {
    const int copy = kind % BlockPhase::kMaxCopies;
    const int number = kind / BlockPhase::kMaxCopies;
    const Phase& phase = *blocks[0][number].phase;
    if (copy >= phase.layout.copies || phase.face_width == 0) continue;
    for (const Crossing& crossing : partition.outgoing()) {
      if (crossing.is_diagonal && !phase.has_corners) continue;
      const auto [i, j] = crossing.block.begin;
      const BlockPhase& data = blocks[partition.owner(i, j)][number];
      outgoing_[kind].push_back({crossing.rank, tag_of(crossing.number, kind, kinds),
                                 columns_of(crossing, data.layout),
                                 &data.faces[copy][crossing.side]});
    }
    for (const Crossing& crossing : partition.incoming()) {
      if (crossing.is_diagonal && !phase.has_corners) continue;
      const int tag = tag_of(crossing.number, kind, kinds);
      auto& [shape, buffer] = copies_[tag];
      const Layout layout = block_shape(grid, crossing.block, phase);
      shape = static_cast<const Shape&>(layout);
      floats[tag] = shape.face_floats(crossing.side);
      footprint += Buffer::footprint(floats[tag]);
      incoming_[kind].push_back({crossing.rank, tag, columns_of(crossing, shape), &buffer});
    }
  }
  if (copies_.empty()) return;
  memory_ = std::make_unique<HostMemory>(footprint);
  for (auto& [tag, copy] : copies_) copy.buffer = Buffer(memory_.get(), floats[tag]);
  if (pinned) memory_->pin();
}

const Borders::Copy& Borders::arrival(int phase, int copy, const FaceColumn& column) const {
  return copies_.at(tag_of(column.block, phase * BlockPhase::kMaxCopies + copy, incoming_.size()));
}

void Borders::exchange(int phase, int steps, const Rect& columns) {
  const int kind = phase * BlockPhase::kMaxCopies + fields_[phase].copy_after(steps);
  for (const Link& link : incoming_[kind]) {
    if (!link.columns.within(columns).empty())
      network_->receive(*link.buffer, link.rank, link.tag, pending_);
  }
  for (const Link& link : outgoing_[kind]) {
    if (!link.columns.within(columns).empty())
      network_->send(*link.buffer, link.rank, link.tag, pending_);
  }
}

}  // namespace starquake
