#include "codelets/prepare.hpp"

#include <algorithm>

#include "support/numerics/hash.hpp"

namespace starquake {

void PrepareJob::run(const DeviceBuffers& buffers, Team& /*team*/) const {
  float* constants = buffers[&data->constants];
  for (const Buffer* buffer : {&data->state, &data->constants})
    std::fill_n(buffers[buffer] - Buffer::kMargin, buffer->floats(), 0.0F);
  std::copy_n(buffers[tables] - Buffer::kMargin, tables->floats(), constants - Buffer::kMargin);
  for (int i = 0; i < copy.planes; ++i)
    copy.copy_plane(buffers[medium], data->layout.medium.values.in(constants), i);
}

#if STARQUAKE_CUDA
void PrepareJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  float* constants = buffers[&data->constants];
  for (const Buffer* buffer : {&data->state, &data->constants})
    cuda::clear(buffers[buffer] - Buffer::kMargin, buffer->floats(), stream);
  cuda::copy(buffers[tables] - Buffer::kMargin, tables->floats(), constants - Buffer::kMargin,
             stream);
  if (copy.planes > 0)
    cuda::copy_medium(copy, buffers[medium], data->layout.medium.values.in(constants), stream);
}
#endif

void PrepareCodelet::submit(const BlockPhase& data, const Buffer& tables, const Buffer* medium,
                            const MediumCopy& copy, const Hints& hints) {
  Accesses accesses;
  accesses.add(&data.state, STARPU_W);
  accesses.add(&data.constants, STARPU_W);
  accesses.add(&tables, STARPU_R);
  accesses.add(medium, STARPU_R);
  submit_job({&data, &tables, medium, copy}, hash_of(data.state.floats()), /*columns=*/0, accesses,
             hints);
}

}  // namespace starquake
