#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "codelets/equations/acoustic/kernels.hpp"
#include "support/text/sizes.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codelets/equations/acoustic/cpu_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#include "codelets/kernels/cpu/lanes-inl.hpp"

#include "codelets/kernels/scalar-inl.hpp"

#include "codelets/equations/acoustic/update-inl.hpp"
#include "codelets/kernels/cpu/scalar_rows-inl.hpp"

namespace starquake::HWY_NAMESPACE {

cpu::RectKernel acoustic_kernel(acoustic::Kernel kernel) {
  return kernel.pick([](auto gridded, auto with_density) -> cpu::RectKernel {
    return scalar_kernel<PressureRule<gridded(), with_density()>>;
  });
}

}  // namespace starquake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace starquake {

HWY_EXPORT(acoustic_kernel);

cpu::RectKernel acoustic::cpu_kernel(Kernel kernel) {
  return HWY_DYNAMIC_DISPATCH(acoustic_kernel)(kernel);
}

}  // namespace starquake
#endif
