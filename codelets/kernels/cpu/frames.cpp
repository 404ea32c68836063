#include "codelets/kernels/frame_kernels.hpp"
#include "support/numerics/cloned.hpp"

namespace starquake::cpu {

STARQUAKE_CLONED("avx2")
void copy_fields(const Update& update, const FieldCopy& copy) {
  const int pitch = update.layout.pitch;
  const float factor = copy.factor;
  for (int i = copy.columns.i0; i < copy.columns.i1; ++i) {
    for (int c = 0; c < update.layout.fields.components(); ++c) {
      for (int j = copy.columns.j0; j < copy.columns.j1; ++j) {
        const FieldColumn line = copy.source(update, i, j);
        const float* __restrict from = line.first + c * line.stride;
        float* __restrict to = copy.to + copy.shape.at(i, j, c);
        for (int k = 0; k < pitch; ++k) to[k] = factor * from[k];
      }
    }
  }
}

STARQUAKE_CLONED("avx2")
void filter_work(const Update& update, const Correlation& arrays, const FrameFilter& filter) {
  const FrameFilter own = filter;
  const Rect all = with_margin(update.layout, arrays.work);
  const std::ptrdiff_t count = std::ptrdiff_t{all.j1 - all.j0} * arrays.work.row;
  const std::ptrdiff_t apart = arrays.components * arrays.work.stride;
  for (int i = all.i0; i < all.i1; ++i) {
    for (int c = 0; c < arrays.components; ++c) {
      float* values = arrays.in_work(i, all.j0, FrameArrays::at_step, c);
      STARQUAKE_INDEPENDENT
      for (std::ptrdiff_t n = 0; n < count; ++n) filter_value(own, apart, values + n);
    }
  }
}

STARQUAKE_CLONED("fma")
void weigh_targets(const Update& update, const TargetWeighing& weighing) {
  const SourceLayout& sources = update.layout.sources;
  for (int n = 0; n < sources.target_count; ++n)
    weighing.weigh(update, sources.targets.in(update.constants)[n]);
}

}  // namespace starquake::cpu
