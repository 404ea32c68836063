#include "codelets/block_phase.hpp"

#include <algorithm>

#include "support/hash.hpp"

namespace starquake {

Rect BlockPhase::core() const {
  const auto margin = [&](int side) { return faces[side] ? kHaloWidth : 0; };
  const int i0 = std::min(margin(0), layout.nx);
  const int j0 = std::min(margin(2), layout.ny);
  return {i0, std::max(i0, layout.nx - margin(1)), j0, std::max(j0, layout.ny - margin(3))};
}

std::array<Rect, kSides> BlockPhase::rim() const {
  const Rect inner = core();
  return {{{0, inner.i0, 0, layout.ny},
           {inner.i1, layout.nx, 0, layout.ny},
           {inner.i0, inner.i1, 0, inner.j0},
           {inner.i0, inner.i1, inner.j1, layout.ny}}};
}

std::uint32_t BlockPhase::footprint() const {
  const Rect inner = core();
  return static_cast<std::uint32_t>(hash_of(layout.nx, layout.ny, layout.nz, layout.state_floats,
                                            inner.i1 - inner.i0, inner.j1 - inner.j0));
}

Update BlockPhase::on_host() const {
  Update update{.layout = layout, .state = state.host(), .constants = constants.host()};
  for (int side = 0; side < kSides; ++side) update.faces[side] = faces[side].host();
  return update;
}

Binding::Binding(const BlockPhase& data, Accesses& accesses)
    : data_(&data), state_(accesses.add(data.state, STARPU_R)) {
  add_faces(accesses);
}

Binding::Binding(const BlockPhase& data, Accesses& accesses, bool with_halo, bool with_faces)
    : data_(&data),
      state_(accesses.add(data.state, STARPU_RW)),
      input_(accesses.add(data.input->state, STARPU_R)),
      constants_(accesses.add(data.constants, STARPU_R)),
      with_halo_(with_halo) {
  for (int side = 0; with_halo && side < kSides; ++side) {
    for (int plane = 0; plane < kHaloWidth; ++plane) {
      const Buffer* face = data.halo[side][plane].face;
      halo_[side][plane] = face == nullptr ? kNone : accesses.add(*face, STARPU_R);
    }
  }
  if (with_faces) add_faces(accesses);
}

void Binding::add_faces(Accesses& accesses) {
  for (int side = 0; side < kSides; ++side)
    faces_[side] = accesses.add(data_->faces[side], STARPU_W);
}

Update Binding::resolve(const DeviceBuffers& buffers, int step) const {
  Update update{.layout = data_->layout,
                .step = step,
                .state = buffers[state_],
                .input = buffers[input_],
                .constants = buffers[constants_]};
  for (int side = 0; side < kSides; ++side) {
    update.faces[side] = buffers[faces_[side]];
    for (int plane = 0; with_halo_ && plane < kHaloWidth; ++plane) {
      if (const float* face = buffers[halo_[side][plane]]) {
        update.halo[side][plane] = face + data_->halo[side][plane].offset;
      }
    }
  }
  return update;
}

}  // namespace starquake
