#pragma once

// The GPU's vector type: four levels per thread, with the operations of lanes-inl.hpp.

#include <cuda_runtime.h>

#include "codelets/kernels/cuda/cuda.hpp"

#define STARQUAKE_TARGET cuda
#define STARQUAKE_KERNEL __device__ __forceinline__
#define STARQUAKE_LAMBDA
#define STARQUAKE_UNROLL _Pragma("unroll")

namespace starquake::cuda {

struct Quad {
  static constexpr int kCount = 4;

  float4 raw;

  template <class Float>
  static STARQUAKE_KERNEL Float* address(Float* top, std::ptrdiff_t down) {
    return top + down;
  }

  static STARQUAKE_KERNEL Quad splat(float value) { return {{value, value, value, value}}; }
  static STARQUAKE_KERNEL Quad load(const float* from) {
    return {*reinterpret_cast<const float4*>(from)};
  }

  static STARQUAKE_KERNEL void announce(const float* from) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(from));
  }
  static STARQUAKE_KERNEL Quad with_bits(unsigned first, unsigned step = 0) {
    const auto of = [&](unsigned lane) { return __uint_as_float(first + lane * step); };
    return {{of(0), of(1), of(2), of(3)}};
  }

  template <int kShift>
  [[nodiscard]] STARQUAKE_KERNEL Quad bits_moved() const {
    constexpr unsigned kBy = kShift > 0 ? kShift : -kShift;
    const auto of = [](float value) {
      return __uint_as_float(kShift > 0 ? __float_as_uint(value) << kBy
                                        : __float_as_uint(value) >> kBy);
    };
    return {{of(raw.x), of(raw.y), of(raw.z), of(raw.w)}};
  }

  template <int kBy>
  [[nodiscard]] STARQUAKE_KERNEL Quad turned() const {
    const auto of = [](float value) {
      return __uint_as_float(__funnelshift_l(__float_as_uint(value), __float_as_uint(value), kBy));
    };
    return {{of(raw.x), of(raw.y), of(raw.z), of(raw.w)}};
  }

  /// Of two quads in a row, the first shifted down or the second shifted up.
  template <int kShift>
  static STARQUAKE_KERNEL Quad join(Quad first, Quad second) {
    const float all[] = {first.raw.x,  first.raw.y,  first.raw.z,  first.raw.w,
                         second.raw.x, second.raw.y, second.raw.z, second.raw.w};
    constexpr int kFrom = kShift < 0 ? kCount + kShift : kShift;
    return {{all[kFrom], all[kFrom + 1], all[kFrom + 2], all[kFrom + 3]}};
  }

  template <int kShift>
  static STARQUAKE_KERNEL Quad load_shifted(const float* from) {
    if (kShift == 1) return join<kShift>(load(from), splat(from[kCount]));
    const float* first = kShift < 0 ? from - kCount : from;
    return join<kShift>(load(first), load(first + kCount));
  }
  /// A plain assignment may be compiled to four stores.
  STARQUAKE_KERNEL void store(float* to) const { __stwb(reinterpret_cast<float4*>(to), raw); }
  /// The caches give it up first.
  STARQUAKE_KERNEL void stream(float* to) const { __stcs(reinterpret_cast<float4*>(to), raw); }

  [[nodiscard]] STARQUAKE_KERNEL Quad between(int begin, int end) const {
    return {{begin <= 0 && end > 0 ? raw.x : 0, begin <= 1 && end > 1 ? raw.y : 0,
             begin <= 2 && end > 2 ? raw.z : 0, begin <= 3 && end > 3 ? raw.w : 0}};
  }
  /// Arrays begin and end on whole quads, so the other lanes are padding, which stays zero.
  STARQUAKE_KERNEL void store_between(int begin, int end, float* to) const {
    between(begin, end).store(to);
  }
};

template <class Operation>
STARQUAKE_KERNEL Quad each(Quad a, Quad b, const Operation& of) {
  return {{of(a.raw.x, b.raw.x), of(a.raw.y, b.raw.y), of(a.raw.z, b.raw.z), of(a.raw.w, b.raw.w)}};
}

STARQUAKE_KERNEL Quad operator+(Quad a, Quad b) {
  return each(a, b, [](float x, float y) { return x + y; });
}
STARQUAKE_KERNEL Quad operator-(Quad a, Quad b) {
  return each(a, b, [](float x, float y) { return x - y; });
}
STARQUAKE_KERNEL Quad operator*(Quad a, Quad b) {
  return each(a, b, [](float x, float y) { return x * y; });
}

/// Correctly rounded, for sizes from 2^-125 to 2^125. It is __frcp_rn() without a branch for
/// others.
STARQUAKE_KERNEL Quad reciprocal(Quad a) {
  const auto of = [](float value) {
    float guess = 0;
#ifdef __CUDA_ARCH__  // the linter reads this as C++, which has no such registers
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(value));
#endif
    return fmaf(guess, fmaf(-value, guess, 1), guess);
  };
  return {{of(a.raw.x), of(a.raw.y), of(a.raw.z), of(a.raw.w)}};
}

STARQUAKE_KERNEL Quad operator&(Quad a, Quad b) {
  return each(a, b, [](float x, float y) {
    return __uint_as_float(__float_as_uint(x) & __float_as_uint(y));
  });
}
STARQUAKE_KERNEL Quad operator|(Quad a, Quad b) {
  return each(a, b, [](float x, float y) {
    return __uint_as_float(__float_as_uint(x) | __float_as_uint(y));
  });
}
/// The compiler would take two instructions for it.
STARQUAKE_KERNEL Quad bits_from(unsigned mask, Quad a, Quad b) {
  return each(a, b, [&](float x, float y) {
    unsigned bits = 0;
    asm("lop3.b32 %0, %1, %2, %3, 0xE4;"
        : "=r"(bits)
        : "r"(__float_as_uint(x)), "r"(__float_as_uint(y)), "r"(mask));
    return __uint_as_float(bits);
  });
}
STARQUAKE_KERNEL Quad magnitude(Quad a) {
  return each(a, a, [](float x, float) { return fabsf(x); });
}
STARQUAKE_KERNEL Quad larger(Quad a, Quad b) {
  return each(a, b, [](float x, float y) { return fmaxf(x, y); });
}

STARQUAKE_KERNEL Quad less_half_bits(unsigned from, Quad a) {
  const auto of = [&](float value) {
    return __uint_as_float(from - (__float_as_uint(value) << 1U >> 2U));
  };
  return {{of(a.raw.x), of(a.raw.y), of(a.raw.z), of(a.raw.w)}};
}

STARQUAKE_KERNEL Quad fma(Quad a, Quad b, Quad c) {
  return {{fmaf(a.raw.x, b.raw.x, c.raw.x), fmaf(a.raw.y, b.raw.y, c.raw.y),
           fmaf(a.raw.z, b.raw.z, c.raw.z), fmaf(a.raw.w, b.raw.w, c.raw.w)}};
}

STARQUAKE_KERNEL Quad first_lanes(int count, Quad a, Quad b) {
  return {{count > 0 ? a.raw.x : b.raw.x, count > 1 ? a.raw.y : b.raw.y,
           count > 2 ? a.raw.z : b.raw.z, count > 3 ? a.raw.w : b.raw.w}};
}

/// Hides that a value is the same in every plane. The compiler would otherwise work out all that a
/// rare branch needs before the march, and keep it in registers that the common path then lacks.
STARQUAKE_KERNEL int afresh(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

/// The same for an address in global memory, which it would otherwise work out anew in each plane.
template <class Float>
STARQUAKE_KERNEL Float* afresh(Float* address) {
#ifdef __CUDA_ARCH__
  std::size_t global = __cvta_generic_to_global(address);
  asm volatile("" : "+l"(global));
  address = static_cast<Float*>(__cvta_global_to_generic(global));
#endif
  return address;
}

/// Of the current device.
inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 1;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&value, attribute, device);
  return value;
}

/// A launch in plain C++, which the linter can read. The arguments' types must be the kernel's.
template <class... Arguments>
void launch_sharing(void (*kernel)(Arguments...), dim3 blocks, dim3 threads, int shared_bytes,
                    Stream stream, Arguments... arguments) {
  void* pointers[] = {&arguments...};
  cudaLaunchKernel(kernel, blocks, threads, pointers, shared_bytes, stream);
}

template <class... Arguments>
void launch(void (*kernel)(Arguments...), dim3 blocks, dim3 threads, Stream stream,
            Arguments... arguments) {
  launch_sharing(kernel, blocks, threads, 0, stream, arguments...);
}

}  // namespace starquake::cuda
