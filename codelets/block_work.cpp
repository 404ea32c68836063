#include "codelets/block_work.hpp"

#include <algorithm>
#include <iterator>

namespace starquake {
namespace {

/// Where an index lies along an axis of a block.
struct Beyond {
  Beyond(int index, int size)
      : is_outside(index < 0 || index >= size),
        high(index >= size ? 1 : 0),
        distance(index < 0 ? -1 - index : index - size) {}

  bool is_outside;
  int high;
  int distance;  // from 0
};

}  // namespace

void BlockWork::add_inside(Accesses& accesses) const {
  accesses.add(&data->state, STARPU_RW);
  for (const Feed& feed : feeds) accesses.add(&feed.inside->state, STARPU_R);
  accesses.add(&data->constants, STARPU_R);
  accesses.add(&data->holder->constants, STARPU_R);
}

void BlockWork::add_neighbours(int step, const Rect& window, Accesses& accesses) const {
  for (const Feed& feed : feeds) {
    const Shape& shape = feed.inside->layout;
    for (const Neighbour& neighbour : feed.neighbours[feed.copy_in(step)]) {
      Rect readers = feed.inside->columns_in(window);
      if (const Beyond x(neighbour.i, shape.nx); x.is_outside)
        readers = readers.within(shape.near(x.high, feed.reach));
      if (const Beyond y(neighbour.j, shape.ny); y.is_outside)
        readers = readers.within(shape.near(2 + y.high, feed.reach));
      if (!readers.empty()) accesses.add(neighbour.face, STARPU_R);
    }
  }
}

Update BlockWork::in_task(const DeviceBuffers& buffers, int step, KeptInputs& kept) const {
  Update update = data->in_task(buffers, step);
  if (!completes) std::ranges::fill(update.faces, nullptr);
  if (amends) {
    update.layout.sources = {};
    update.layout.motion.steps = 0;
  }
  WholeInput* wholes = nullptr;
  if (feeds.size() > 1 || feeds[0].has_corners)
    update.inputs = wholes = kept.emplace_front(feeds.size()).data();
  for (std::size_t n = 0; n < feeds.size(); ++n) {
    const Shape& shape = feeds[n].inside->layout;
    const int copy = feeds[n].copy_in(step);
    if (wholes != nullptr) wholes[n].shape = shape;
    Input& input = wholes != nullptr ? wholes[n] : update.input;
    input.state = buffers[&feeds[n].inside->state] + shape.copy_at(copy);
    for (const Neighbour& neighbour : feeds[n].neighbours[copy]) {
      const float* face = buffers[neighbour.face];
      if (face == nullptr) continue;
      const Beyond x(neighbour.i, shape.nx);
      const Beyond y(neighbour.j, shape.ny);
      if (!y.is_outside) {
        input.halo[x.high][x.distance] = face + neighbour.offset;
      } else if (!x.is_outside) {
        input.halo[2 + y.high][y.distance] = face + neighbour.offset;
      } else if (wholes != nullptr) {
        wholes[n].corners[x.high][y.high][x.distance][y.distance] = {face + neighbour.offset,
                                                                     neighbour.stride};
      }
    }
  }
  if (wholes != nullptr) update.input = static_cast<const Input&>(wholes[0]);
  return update;
}

std::vector<const Buffer*> BlockData::faces_read() const {
  std::vector<const Buffer*> faces;
  for (const std::vector<BlockWork>& turn : turns) {
    for (const BlockWork& work : turn) {
      for (const BlockWork::Feed& feed : work.feeds) {
        for (const auto& of_copy : feed.neighbours)
          std::ranges::transform(of_copy, std::back_inserter(faces), &BlockWork::Neighbour::face);
      }
    }
  }
  return faces;
}

}  // namespace starquake
