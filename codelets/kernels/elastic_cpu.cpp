#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "codelets/kernels/elastic.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codelets/kernels/elastic_cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#include "codelets/kernels/lanes-inl.hpp"

#include "codelets/kernels/staggered-inl.hpp"

#include "codelets/kernels/absorbing-inl.hpp"
#include "codelets/kernels/elastic-inl.hpp"
#include "codelets/kernels/row-inl.hpp"
#include "codelets/kernels/viscoelastic-inl.hpp"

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
