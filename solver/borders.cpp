#include "solver/borders.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace starquake {
namespace {

int tag_of(std::int64_t crossing, int kind, std::size_t kinds) {
  return static_cast<int>(crossing * kinds) + kind;
}

Rect columns_of(const Crossing& crossing, const Layout& shape) {
  const Rect face = shape.face(crossing.side);
  const auto [i, j] = crossing.block.begin;
  return {face.i0 + i, face.i1 + i, face.j0 + j, face.j1 + j};
}

}  // namespace

Borders::Borders(Runtime& runtime, const Grid& grid, const Partition& partition,
                 const std::vector<std::vector<BlockPhase>>& blocks, bool pinned)
    : network_(runtime.network()),
      fields_(blocks[0][0].layout.fields),
      outgoing_(blocks[0].size() * fields_.copies),
      incoming_(outgoing_.size()) {
  const std::size_t kinds = outgoing_.size();
  std::map<int, std::size_t> floats;
  std::size_t footprint = 0;
  for (int kind = 0; kind < std::ssize(outgoing_); ++kind) {
    const int phase = kind / fields_.copies;
    for (const Crossing& crossing : partition.outgoing()) {
      const auto [i, j] = crossing.block.begin;
      const BlockPhase& data = blocks[partition.owner(i, j)][phase];
      outgoing_[kind].push_back({crossing.rank, tag_of(crossing.number, kind, kinds),
                                 columns_of(crossing, data.layout),
                                 &data.faces[kind % fields_.copies][crossing.side]});
    }
    for (const Crossing& crossing : partition.incoming()) {
      const int tag = tag_of(crossing.number, kind, kinds);
      const SizedLayout shape{block_shape(grid, crossing.block, *blocks[0][phase].phase)};
      Copy& copy = copies_[tag];
      copy.shape = static_cast<const Layout&>(shape);
      floats[tag] = shape.face_floats(crossing.side);
      footprint += Buffer::footprint(floats[tag]);
      incoming_[kind].push_back({crossing.rank, tag, columns_of(crossing, shape), &copy.buffer});
    }
  }
  if (copies_.empty()) return;
  memory_ = std::make_unique<HostMemory>(footprint);
  for (auto& [tag, copy] : copies_) copy.buffer = Buffer(memory_.get(), floats[tag]);
  if (pinned) memory_->pin();
}

BlockPhase::HaloPlane Borders::halo(int phase, int copy, const FacePlane& plane) const {
  const Copy& face =
      copies_.at(tag_of(plane.block, phase * fields_.copies + copy, incoming_.size()));
  return {&face.buffer, face.shape.in_face(plane.side, plane.depth, 0)};
}

void Borders::exchange(int phase, int steps, const Rect& columns) {
  const int kind = phase * fields_.copies + fields_.copy_after(steps);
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
