#include "codelets/block_phase.hpp"

#include <algorithm>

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

bool BlockPhase::meets_a_face(const Rect& columns) const {
  for (int side = 0; side < kSides; ++side) {
    if (faces[0][side] && !layout.face(side).within(columns).empty()) return true;
  }
  return false;
}

std::vector<const Buffer*> BlockPhase::buffers() const {
  std::vector<const Buffer*> all{&state, &constants};
  for (const auto& of_copy : faces) {
    for (const Buffer& face : of_copy) {
      if (face) all.push_back(&face);
    }
  }
  return all;
}

template <class Find>
Update BlockPhase::in_step(int step, const Find& find) const {
  const int written = layout.fields.copy_after(step + 1);
  const float* with_medium = find(holder->constants);
  Update update{
      .layout = layout,
      .step = step,
      .state = find(state),
      .written = layout.copy_at(written),
      .recorded = layout.copy_at(layout.is_staggered ? layout.fields.copy_after(step) : written),
      .constants = find(constants),
      .medium = with_medium != nullptr ? holder->layout.medium.values.in(with_medium) : nullptr};
  for (int side = 0; side < kSides; ++side) update.faces[side] = find(faces[written][side]);
  return update;
}

Update BlockPhase::on_host(int step) const {
  return in_step(step, [](const Buffer& buffer) { return buffer.host(); });
}

void BlockPhase::add_inside(Accesses& accesses) const {
  accesses.add(&state, STARPU_RW);
  for (const Feed& feed : feeds) accesses.add(&feed.inside->state, STARPU_R);
  accesses.add(&constants, STARPU_R);
  accesses.add(&holder->constants, STARPU_R);
}

void BlockPhase::add_neighbours(int step, const Rect& columns, Accesses& accesses) const {
  for (const Feed& feed : feeds) {
    for (const Neighbour& neighbour : feed.neighbours[feed.copy_in(step)]) {
      Rect readers = columns;
      if (const Beyond x(neighbour.i, layout.nx); x.is_outside)
        readers = readers.within(layout.near(x.high, feed.reach));
      if (const Beyond y(neighbour.j, layout.ny); y.is_outside)
        readers = readers.within(layout.near(2 + y.high, feed.reach));
      if (!readers.empty()) accesses.add(neighbour.face, STARPU_R);
    }
  }
}

void BlockPhase::add_faces(int step, const Rect& columns, Accesses& accesses) const {
  for (int side = 0; side < kSides; ++side) {
    const Rect face = layout.face(side);
    if (const std::int64_t met = face.within(columns).count(); met > 0) {
      accesses.add(&faces[layout.fields.copy_after(step + 1)][side],
                   met == face.count() ? STARPU_W : STARPU_RW);
    }
  }
}

Update BlockPhase::in_task(const DeviceBuffers& buffers, int step) const {
  return in_step(step, [&](const Buffer& buffer) { return buffers[&buffer]; });
}

void BlockPhase::find_inputs(const DeviceBuffers& buffers, Update& update, KeptInputs& kept) const {
  WholeInput* wholes = nullptr;
  if (feeds.size() > 1 || phase->inputs[0].has_corners)
    update.inputs = wholes = kept.emplace_front(feeds.size()).data();
  for (std::size_t n = 0; n < feeds.size(); ++n) {
    const int copy = feeds[n].copy_in(update.step);
    Input& input = wholes != nullptr ? wholes[n] : update.input;
    input.state = buffers[&feeds[n].inside->state] + feeds[n].inside->layout.copy_at(copy);
    for (const Neighbour& neighbour : feeds[n].neighbours[copy]) {
      const float* face = buffers[neighbour.face];
      if (face == nullptr) continue;
      const Beyond x(neighbour.i, layout.nx);
      const Beyond y(neighbour.j, layout.ny);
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
}

}  // namespace starquake
