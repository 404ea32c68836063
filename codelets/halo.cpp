#include "codelets/halo.hpp"

#include "support/hash.hpp"

namespace starquake {

void HaloJob::run(const DeviceBuffers& buffers, Team& /*team*/) const {
  cpu::pack_faces(binding.resolve(buffers, 0));
}

#if STARQUAKE_CUDA
void HaloJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  cuda::pack_faces(binding.resolve(buffers, 0), stream);
}
#endif

void HaloCodelet::submit(const BlockPhase& data, const Hints& hints) {
  Accesses accesses;
  const HaloJob job{Binding(data, accesses, /*with_faces=*/true)};
  const Layout& layout = data.layout;
  const auto& sides = data.block.has_neighbour;
  submit_job(job,
             hash_of(layout.nx, layout.ny, layout.nz, sides[0] + sides[1], sides[2] + sides[3]),
             /*columns=*/0, accesses, hints);
}

}  // namespace starquake
