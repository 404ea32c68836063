#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "codelets/equations/elastic/adjoint/kernels.hpp"
#include "codelets/equations/elastic/kernels/surroundings.hpp"
#include "support/text/sizes.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codelets/equations/elastic/adjoint/cpu_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#include "codelets/kernels/cpu/lanes-inl.hpp"

#include "codelets/equations/elastic/kernels/levels-inl.hpp"

#include "codelets/equations/elastic/kernels/material-inl.hpp"
#include "codelets/equations/elastic/kernels/strain-inl.hpp"

#include "codelets/equations/elastic/adjoint/correlate-inl.hpp"

namespace starquake::HWY_NAMESPACE {

void correlate_solid(const Update& update, const Correlation& arrays) {
  const Correlation own = arrays;
  for (int i = 0; i < update.layout.nx; ++i) {
    for (int j = 0; j < update.layout.ny; ++j) {
      const Levels<Lanes, near_all> top(update, i, j, 0);
      for (int k = 0; k < update.layout.nz; k += Lanes::kCount)
        correlate_levels(Levels<Lanes, near_all>(top, k), own);
    }
  }
}

cpu::CorrelationKernel pick_correlation() { return correlate_solid; }

}  // namespace starquake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace starquake {

HWY_EXPORT(pick_correlation);

cpu::CorrelationKernel elastic::cpu_correlation() {
  return HWY_DYNAMIC_DISPATCH(pick_correlation)();
}

}  // namespace starquake
#endif
