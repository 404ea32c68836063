#include "codelets/block_phase.hpp"

namespace starquake {

bool BlockPhase::meets_a_face(const Rect& columns) const {
  for (int side = 0; side < kSides; ++side) {
    if (faces[side] && !layout.face(side).within(columns).empty()) return true;
  }
  return false;
}

std::vector<const Buffer*> BlockPhase::buffers() const {
  std::vector<const Buffer*> all{&state, &constants};
  for (const Buffer& face : faces) {
    if (face) all.push_back(&face);
  }
  return all;
}

Update BlockPhase::on_host() const {
  Update update{.layout = layout, .state = state.host(), .constants = constants.host()};
  for (int side = 0; side < kSides; ++side) update.faces[side] = faces[side].host();
  return update;
}

Binding::Binding(const BlockPhase& data, Accesses& accesses, bool with_faces)
    : data_(&data), state_(accesses.add(data.state, STARPU_R)) {
  for (int side = 0; with_faces && side < kSides; ++side) {
    faces_[side] = accesses.add(data.faces[side], STARPU_W);
  }
}

Binding::Binding(const BlockPhase& data, Accesses& accesses, const Rect& at_faces, bool with_faces)
    : data_(&data),
      state_(accesses.add(data.state, STARPU_RW)),
      input_(accesses.add(data.input->state, STARPU_R)),
      constants_(accesses.add(data.constants, STARPU_R)) {
  for (int side = 0; side < kSides; ++side) {
    const Rect face = data.layout.face(side);
    const std::int64_t met = face.within(at_faces).count();
    if (met == 0) continue;
    for (int plane = 0; plane < kHaloWidth; ++plane) {
      const Buffer* beyond = data.halo[side][plane].face;
      if (beyond != nullptr) halo_[side][plane] = accesses.add(*beyond, STARPU_R);
    }
    if (with_faces) {
      faces_[side] = accesses.add(data.faces[side], met == face.count() ? STARPU_W : STARPU_RW);
    }
  }
}

Update Binding::resolve(const DeviceBuffers& buffers, int step) const {
  Update update{.layout = data_->layout,
                .step = step,
                .state = buffers[state_],
                .input = buffers[input_],
                .constants = buffers[constants_]};
  for (int side = 0; side < kSides; ++side) {
    update.faces[side] = buffers[faces_[side]];
    for (int plane = 0; plane < kHaloWidth; ++plane) {
      if (const float* face = buffers[halo_[side][plane]]) {
        update.halo[side][plane] = face + data_->halo[side][plane].offset;
      }
    }
  }
  return update;
}

}  // namespace starquake
