#include "codelets/halo.hpp"

#include "support/numerics/hash.hpp"

namespace starquake {

void HaloJob::run(const DeviceBuffers& buffers, Team& /*team*/) const {
  cpu::pack_faces(data->in_task(buffers, step));
}

#if STARQUAKE_CUDA
void HaloJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  cuda::pack_faces(data->in_task(buffers, step), data->layout.all(), stream);
}
#endif

void HaloCodelet::submit(const BlockPhase& data, int step, const Hints& hints) {
  Accesses accesses;
  const Layout& layout = data.layout;
  accesses.add(&data.state, STARPU_R);
  data.add_faces(step, layout.all(), accesses);
  const auto& sides = data.block.has_neighbour;
  submit_job({&data, step},
             hash_of(layout.nx, layout.ny, layout.nz, layout.face_width, layout.fields.components(),
                     sides[0] + sides[1], sides[2] + sides[3]),
             /*columns=*/0, accesses, hints);
}

}  // namespace starquake
