#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "codelets/equations/heat/kernels.hpp"
#include "support/text/sizes.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codelets/equations/heat/cpu_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#include "codelets/kernels/cpu/lanes-inl.hpp"

#include "codelets/kernels/scalar-inl.hpp"

#include "codelets/equations/heat/update-inl.hpp"
#include "codelets/kernels/cpu/scalar_rows-inl.hpp"

namespace starquake::HWY_NAMESPACE {

cpu::RectKernel heat_kernel() { return scalar_kernel<HeatRule>; }

}  // namespace starquake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace starquake {

HWY_EXPORT(heat_kernel);

cpu::RectKernel heat::cpu_kernel() { return HWY_DYNAMIC_DISPATCH(heat_kernel)(); }

}  // namespace starquake
#endif
