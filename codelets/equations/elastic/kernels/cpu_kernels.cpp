#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "codelets/equations/elastic/differences.hpp"
#include "codelets/equations/elastic/kernels/surroundings.hpp"
#include "support/text/sizes.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codelets/equations/elastic/kernels/cpu_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#include "codelets/kernels/cpu/lanes-inl.hpp"

#include "codelets/equations/elastic/kernels/levels-inl.hpp"

#include "codelets/equations/elastic/kernels/filter-inl.hpp"
#include "codelets/equations/elastic/kernels/material-inl.hpp"
#include "codelets/equations/elastic/kernels/strain-inl.hpp"
#include "codelets/equations/elastic/kernels/stress-inl.hpp"

#include "codelets/equations/elastic/kernels/rows-inl.hpp"

namespace starquake::HWY_NAMESPACE {

cpu::RectKernel elastic_kernel(elastic::Kernel kernel) {
  return kernel.pick([&](auto storage, auto mechanisms) -> cpu::RectKernel {
    if (kernel.work == elastic::Work::step) return step_kernel<storage(), mechanisms()>;
    if (kernel.work == elastic::Work::stress) return stress_kernel<storage(), mechanisms()>;
    return velocity_kernel<storage()>;
  });
}

}  // namespace starquake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace starquake {

HWY_EXPORT(elastic_kernel);

cpu::RectKernel elastic::cpu_kernel(Kernel kernel) {
  return HWY_DYNAMIC_DISPATCH(elastic_kernel)(kernel);
}

}  // namespace starquake
#endif
