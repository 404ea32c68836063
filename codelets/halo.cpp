#include "codelets/halo.hpp"

#include "support/numerics/hash.hpp"

namespace starquake {

void HaloJob::run(const DeviceBuffers& buffers, Team& /*team*/) const {
  cpu::pack_faces(binding.resolve(buffers, step));
}

#if STARQUAKE_CUDA
void HaloJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  cuda::pack_faces(binding.resolve(buffers, step), stream);
}
#endif

void HaloCodelet::submit(const BlockPhase& data, int step, const Hints& hints) {
  Accesses accesses;
  const HaloJob job{Binding(data, step, accesses, /*with_faces=*/true), step};
  const Layout& layout = data.layout;
  const auto& sides = data.block.has_neighbour;
  submit_job(job,
             hash_of(layout.nx, layout.ny, layout.nz, layout.halo, layout.fields.in_face,
                     sides[0] + sides[1], sides[2] + sides[3]),
             /*columns=*/0, accesses, hints);
}

}  // namespace starquake
