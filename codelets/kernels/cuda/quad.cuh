#pragma once

// The GPU's vector type: four levels per thread, with the operations of lanes-inl.hpp.

#include <cuda_runtime.h>

#include "codelets/kernels/cuda/cuda.hpp"

#define STARQUAKE_TARGET cuda
#define STARQUAKE_KERNEL __device__ __forceinline__
#define STARQUAKE_UNROLL _Pragma("unroll")

namespace starquake::cuda {

struct Quad {
  static constexpr int kCount = 4;
  static constexpr bool kCheapSpills = false;
  static constexpr bool kFiltersInline = true;

  float4 raw;

  template <class Float>
  static STARQUAKE_KERNEL Float* address(Float* first, std::ptrdiff_t along, int index,
                                         std::ptrdiff_t stride) {
    return first + (index * stride + along);
  }

  static STARQUAKE_KERNEL Quad splat(float value) { return {{value, value, value, value}}; }
  static STARQUAKE_KERNEL Quad load(const float* from) {
    return {*reinterpret_cast<const float4*>(from)};
  }
  /// This and store_and_release() make the line the first to leave the cache.
  static STARQUAKE_KERNEL Quad load_and_release(const float* from) {
    return {__ldcs(reinterpret_cast<const float4*>(from))};
  }
  static STARQUAKE_KERNEL void announce(const float* from) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(from));
  }
  template <int kShift>
  static STARQUAKE_KERNEL Quad load_shifted(const float* from) {
    const float4 own = load(from).raw;
    const float2 next = *reinterpret_cast<const float2*>(from + (kShift < 0 ? -2 : 4));
    if (kShift == -2) return {{next.x, next.y, own.x, own.y}};
    if (kShift == -1) return {{next.y, own.x, own.y, own.z}};
    if (kShift == 1) return {{own.y, own.z, own.w, next.x}};
    return {{own.z, own.w, next.x, next.y}};
  }
  STARQUAKE_KERNEL void store(float* to) const { *reinterpret_cast<float4*>(to) = raw; }
  STARQUAKE_KERNEL void store_and_release(float* to) const {
    __stcs(reinterpret_cast<float4*>(to), raw);
  }

  [[nodiscard]] STARQUAKE_KERNEL Quad between(int begin, int end) const {
    return {{begin <= 0 && end > 0 ? raw.x : 0, begin <= 1 && end > 1 ? raw.y : 0,
             begin <= 2 && end > 2 ? raw.z : 0, begin <= 3 && end > 3 ? raw.w : 0}};
  }
  /// Arrays begin and end on whole quads, so the other lanes are padding, which stays zero.
  STARQUAKE_KERNEL void store_between(int begin, int end, float* to) const {
    between(begin, end).store(to);
  }
};

STARQUAKE_KERNEL Quad operator+(Quad a, Quad b) {
  return {{a.raw.x + b.raw.x, a.raw.y + b.raw.y, a.raw.z + b.raw.z, a.raw.w + b.raw.w}};
}

STARQUAKE_KERNEL Quad operator-(Quad a, Quad b) {
  return {{a.raw.x - b.raw.x, a.raw.y - b.raw.y, a.raw.z - b.raw.z, a.raw.w - b.raw.w}};
}

STARQUAKE_KERNEL Quad operator*(Quad a, Quad b) {
  return {{a.raw.x * b.raw.x, a.raw.y * b.raw.y, a.raw.z * b.raw.z, a.raw.w * b.raw.w}};
}

STARQUAKE_KERNEL Quad reciprocal(Quad a) {
  return {{__frcp_rn(a.raw.x), __frcp_rn(a.raw.y), __frcp_rn(a.raw.z), __frcp_rn(a.raw.w)}};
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

/// Copies the levels from k of a column into the face of `side`, if it belongs there.
STARQUAKE_KERNEL void pack_levels(const Update& update, int side, int i, int j, int k) {
  float* slot = update.face_slot(side, i, j);
  if (slot == nullptr) return;
  for (int field = 0; field < update.layout.face_fields[side]; ++field) {
    if (const float* source = update.face_source(side, field, i, j))
      Quad::load(source + k).store(slot + field * update.layout.face_stride(side) + k);
  }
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
void launch(void (*kernel)(Arguments...), dim3 blocks, dim3 threads, Stream stream,
            Arguments... arguments) {
  void* pointers[] = {&arguments...};
  cudaLaunchKernel(kernel, blocks, threads, pointers, 0, stream);
}

}  // namespace starquake::cuda
