#include "codelets/halo.hpp"

namespace starquake {

void HaloJob::run(const DeviceBuffers& buffers) const {
  cpu::pack_faces(binding.resolve(buffers, 0));
}

#if STARQUAKE_CUDA
void HaloJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  cuda::pack_faces(binding.resolve(buffers, 0), stream);
}
#endif

void HaloCodelet::submit(const BlockPhase& data) {
  Accesses accesses;
  const HaloJob job{Binding(data, accesses), data.footprint()};
  submit_job(job, accesses);
}

}  // namespace starquake
