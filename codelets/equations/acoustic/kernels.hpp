#pragma once

// The acoustic kernels, their weights, and the order of the medium's arrays or tables.

#include <type_traits>

#include "codelets/kernels/cpu/cpu.hpp"
#include "codelets/kernels/cuda/cuda.hpp"

namespace starquake::acoustic {

inline constexpr int kReach = 6;

/// The twelfth-order weights of h^2 d^2/dx^2 and of h d/dx, by the distance from the node.
STARQUAKE_INLINE constexpr float second(int distance) {
  constexpr float kWeights[] = {-2.982778F,  12.0F / 7,   -15.0F / 56,  10.0F / 189,
                                -1.0F / 112, 2.0F / 1925, -1.0F / 16632};
  return kWeights[distance];
}

STARQUAKE_INLINE constexpr float first(int distance) {
  return second(distance) * static_cast<float>(distance) / 2;
}

// The first is -5369/1800, rounded so that a constant field cannot grow.
static_assert(second(0) / 2.0 + second(1) + second(2) + second(3) + second(4) + second(5) +
                  second(6) <=
              0);

enum Array : std::uint8_t {
  courant_squared,  // (vp dt / h)^2
  restoring,        // with a density: -h^2 laplacian(s) / s, where s = 1 / gain
  gain,             // with a density and snapshots
};

struct Kernel {
  bool gridded = false;
  bool with_density = false;

  /// Returns make(gridded, with_density), with both as compile-time constants.
  template <class Make>
  [[nodiscard]] auto pick(const Make& make) const {
    const auto in = [&](auto medium) {
      return with_density ? make(medium, std::true_type()) : make(medium, std::false_type());
    };
    return gridded ? in(std::true_type()) : in(std::false_type());
  }
};

/// For the best instruction set that this processor has.
cpu::RectKernel cpu_kernel(Kernel kernel);

/// Only in a build with CUDA.
cuda::RectKernel cuda_kernel(Kernel kernel);

}  // namespace starquake::acoustic
