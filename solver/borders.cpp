#include "solver/borders.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace starquake {
namespace {

int tag_of(std::int64_t crossing, int phase, std::size_t phases) {
  return static_cast<int>(crossing * phases) + phase;
}

Rect columns_of(const Crossing& crossing, const Layout& shape) {
  const Rect face = shape.face(crossing.side);
  const auto [i, j] = crossing.block.begin;
  return {face.i0 + i, face.i1 + i, face.j0 + j, face.j1 + j};
}

}  // namespace

Borders::Borders(Runtime& runtime, const Grid& grid, const Partition& partition,
                 const std::vector<std::vector<BlockPhase>>& blocks, bool pinned)
    : network_(runtime.network()), outgoing_(blocks[0].size()), incoming_(blocks[0].size()) {
  const std::size_t phases = blocks[0].size();
  std::map<int, std::size_t> floats;
  std::size_t footprint = 0;
  for (int phase = 0; phase < std::ssize(blocks[0]); ++phase) {
    for (const Crossing& crossing : partition.outgoing()) {
      const auto [i, j] = crossing.block.begin;
      const BlockPhase& data = blocks[partition.owner(i, j)][phase];
      outgoing_[phase].push_back({crossing.rank, tag_of(crossing.number, phase, phases),
                                  columns_of(crossing, data.layout), &data.faces[crossing.side]});
    }
    for (const Crossing& crossing : partition.incoming()) {
      const int tag = tag_of(crossing.number, phase, phases);
      const SizedLayout shape{block_shape(grid, crossing.block, *blocks[0][phase].phase)};
      Copy& copy = copies_[tag];
      copy.shape = static_cast<const Layout&>(shape);
      floats[tag] = shape.face_floats(crossing.side);
      footprint += Buffer::footprint(floats[tag]);
      incoming_[phase].push_back({crossing.rank, tag, columns_of(crossing, shape), &copy.buffer});
    }
  }
  if (copies_.empty()) return;
  memory_ = std::make_unique<HostMemory>(footprint);
  for (auto& [tag, copy] : copies_) copy.buffer = Buffer(memory_.get(), floats[tag]);
  if (pinned) memory_->pin();
}

BlockPhase::HaloPlane Borders::halo(int phase, const FacePlane& plane) const {
  const Copy& copy = copies_.at(tag_of(plane.block, phase, incoming_.size()));
  return {&copy.buffer, copy.shape.in_face(plane.side, plane.depth, 0)};
}

void Borders::exchange(int phase, const Rect& columns) {
  for (const Link& link : incoming_[phase]) {
    if (!link.columns.within(columns).empty())
      network_->receive(*link.buffer, link.rank, link.tag, pending_);
  }
  for (const Link& link : outgoing_[phase]) {
    if (!link.columns.within(columns).empty())
      network_->send(*link.buffer, link.rank, link.tag, pending_);
  }
}

}  // namespace starquake
