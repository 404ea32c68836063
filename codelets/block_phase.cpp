#include "codelets/block_phase.hpp"

namespace starquake {

bool BlockPhase::meets_a_face(const Rect& window) const {
  for (int side = 0; side < kSides; ++side) {
    if (faces[0][side] && !layout.face(side).within(columns_in(window)).empty()) return true;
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

void BlockPhase::add_faces(int step, const Rect& window, Accesses& accesses) const {
  for (int side = 0; side < kSides; ++side) {
    const Rect face = layout.face(side);
    if (const std::int64_t met = face.within(columns_in(window)).count(); met > 0) {
      accesses.add(&faces[layout.fields.copy_after(step + 1)][side],
                   met == face.count() ? STARPU_W : STARPU_RW);
    }
  }
}

Update BlockPhase::in_task(const DeviceBuffers& buffers, int step) const {
  return in_step(step, [&](const Buffer& buffer) { return buffers[&buffer]; });
}

}  // namespace starquake
