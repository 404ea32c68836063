#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "codelets/equations/elastic/kernels/surroundings.hpp"
#include "codelets/equations/elastic/terrain/kernels.hpp"
#include "support/text/sizes.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codelets/equations/elastic/terrain/cpu_kernels.cpp"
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
#include "codelets/equations/elastic/terrain/slide-inl.hpp"

#include "codelets/equations/elastic/terrain/curved-inl.hpp"
#include "codelets/equations/elastic/terrain/water-inl.hpp"

#include "codelets/equations/elastic/terrain/stages-inl.hpp"

namespace starquake::HWY_NAMESPACE {

cpu::RectKernel pick_curved(elastic::Kernel kernel) {
  return kernel.pick([](auto storage, auto mechanisms) -> cpu::RectKernel {
    return curved_kernel<storage(), mechanisms()>;
  });
}

cpu::RectKernel pick_water() { return water_kernel; }

}  // namespace starquake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace starquake {

HWY_EXPORT(pick_curved);
HWY_EXPORT(pick_water);

cpu::RectKernel elastic::cpu_curved_kernel(Kernel kernel) {
  return HWY_DYNAMIC_DISPATCH(pick_curved)(kernel);
}

cpu::RectKernel elastic::cpu_water_kernel() { return HWY_DYNAMIC_DISPATCH(pick_water)(); }

}  // namespace starquake
#endif
