#include "codelets/prepare.hpp"

#include <algorithm>

#include "support/numerics/hash.hpp"

namespace starquake {

void PrepareJob::run(const DeviceBuffers& buffers, Team& /*team*/) const {
  const auto start = [&](int slot) { return buffers[slot] - Buffer::kMargin; };
  std::fill_n(start(state_slot), state_floats, 0.0F);
  std::fill_n(start(constants_slot), constant_floats, 0.0F);
  std::copy_n(start(tables_slot), table_floats, start(constants_slot));
  for (int i = 0; i < copy.planes; ++i)
    copy.copy_plane(buffers[medium_slot], medium.in(buffers[constants_slot]), i);
}

#if STARQUAKE_CUDA
void PrepareJob::run(const DeviceBuffers& buffers, cuda::Stream stream) const {
  const auto start = [&](int slot) { return buffers[slot] - Buffer::kMargin; };
  cuda::clear(start(state_slot), state_floats, stream);
  cuda::clear(start(constants_slot), constant_floats, stream);
  cuda::copy(start(tables_slot), table_floats, start(constants_slot), stream);
  if (copy.planes > 0)
    cuda::copy_medium(copy, buffers[medium_slot], medium.in(buffers[constants_slot]), stream);
}
#endif

void PrepareCodelet::submit(const BlockPhase& data, const Buffer& tables, const Buffer* medium,
                            const MediumCopy& copy, const Hints& hints) {
  Accesses accesses;
  const PrepareJob job{
      .state_slot = accesses.add(data.state, STARPU_W),
      .constants_slot = accesses.add(data.constants, STARPU_W),
      .tables_slot = accesses.add(tables, STARPU_R),
      .medium_slot = medium != nullptr ? accesses.add(*medium, STARPU_R) : Accesses::kNone,
      .state_floats = data.state.floats(),
      .constant_floats = data.constants.floats(),
      .table_floats = tables.floats(),
      .medium = data.layout.medium,
      .copy = copy};
  submit_job(job, hash_of(job.state_floats), /*columns=*/0, accesses, hints);
}

}  // namespace starquake
