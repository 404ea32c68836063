#include "codelets/block_phase.hpp"

namespace starquake {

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

Update BlockPhase::on_host(int copy) const {
  Update update{.layout = layout,
                .state = state.host(),
                .written = copy * layout.stride,
                .constants = constants.host()};
  for (int side = 0; side < kSides; ++side) update.faces[side] = faces[copy][side].host();
  return update;
}

Binding::Binding(const BlockPhase& data, int step, Accesses& accesses, bool with_faces)
    : data_(&data), state_(accesses.add(data.state, STARPU_R)) {
  if (!with_faces) constants_ = accesses.add(data.constants, STARPU_R);
  for (int side = 0; with_faces && side < kSides; ++side) {
    faces_[side] =
        accesses.add(data.faces[data.layout.fields.copy_after(step + 1)][side], STARPU_W);
  }
}

Binding::Binding(const BlockPhase& data, int step, Accesses& accesses, const Rect& at_faces,
                 bool with_faces)
    : data_(&data),
      state_(accesses.add(data.state, STARPU_RW)),
      input_(accesses.add(data.input->state, STARPU_R)),
      constants_(accesses.add(data.constants, STARPU_R)),
      read_copy_(data.layout.fields.copy_after(step)) {
  for (int side = 0; side < kSides; ++side) {
    const Rect face = data.layout.face(side);
    const std::int64_t met = face.within(at_faces).count();
    if (met == 0) continue;
    for (const BlockPhase::HaloPlane& beyond : data.halo[read_copy_][side]) {
      if (beyond.face != nullptr)
        halo_[side][halo_planes_[side]++] = accesses.add(*beyond.face, STARPU_R);
    }
    if (with_faces) {
      faces_[side] = accesses.add(data.faces[data.layout.fields.copy_after(step + 1)][side],
                                  met == face.count() ? STARPU_W : STARPU_RW);
    }
  }
}

Update Binding::resolve(const DeviceBuffers& buffers, int step) const {
  const Layout& layout = data_->layout;
  Update update{.layout = layout,
                .step = step,
                .state = buffers[state_],
                .written = layout.fields.copy_after(step + 1) * layout.stride,
                .input = buffers[input_],
                .constants = buffers[constants_]};
  if (update.input != nullptr) update.input += layout.fields.copy_after(step) * layout.stride;
  for (int side = 0; side < kSides; ++side) {
    update.faces[side] = buffers[faces_[side]];
    for (int plane = 0; plane < halo_planes_[side]; ++plane) {
      update.halo[side][plane] =
          buffers[halo_[side][plane]] + data_->halo[read_copy_][side][plane].offset;
    }
  }
  return update;
}

}  // namespace starquake
