#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "codelets/equations/elastic/kernels/kernels.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codelets/equations/elastic/kernels/cpu_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#include "codelets/kernels/cpu/lanes-inl.hpp"

#include "codelets/equations/elastic/kernels/staggered-inl.hpp"

#include "codelets/equations/elastic/kernels/absorbing-inl.hpp"
#include "codelets/equations/elastic/kernels/row-inl.hpp"
#include "codelets/equations/elastic/kernels/update-inl.hpp"
#include "codelets/equations/elastic/kernels/viscoelastic-inl.hpp"

namespace starquake::HWY_NAMESPACE {

cpu::RectKernel elastic_kernel(elastic::Kernel kernel) {
  return elastic::for_storage(kernel.storage, [&](auto storage) -> cpu::RectKernel {
    switch (kernel.rule) {
      case elastic::Rule::velocity: return row_kernel<VelocityRule<storage()>>;
      case elastic::Rule::stress: return row_kernel<StressRule<storage()>>;
      case elastic::Rule::viscoelastic: return row_kernel<ViscoelasticRule<storage()>>;
    }
    return nullptr;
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
