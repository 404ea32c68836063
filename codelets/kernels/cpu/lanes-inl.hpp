// The CPU's vector type, for one Highway target. Include it after HWY_BEFORE_NAMESPACE().

#include <hwy/highway.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#undef STARQUAKE_TARGET
#define STARQUAKE_TARGET HWY_NAMESPACE
#define STARQUAKE_KERNEL inline __attribute__((always_inline))
#define STARQUAKE_UNROLL _Pragma("GCC unroll 32")

namespace starquake::STARQUAKE_TARGET {

namespace hn = hwy::HWY_NAMESPACE;

struct Lanes {
  using Tag = hn::ScalableTag<float>;
  static constexpr int kCount = hn::MaxLanes(Tag());
  static_assert(kCount >= 4, "columns are padded to whole quads");
  /// Whether values that outnumber the registers cost little.
  static constexpr bool kCheapSpills = true;
  /// Whether the absorbing layers' filter is part of an update. Here it follows row by row, which
  /// keeps the many variants of the update small.
  static constexpr bool kFiltersInline = false;

  hn::Vec<Tag> raw;

  /// first + along + index * stride. An instruction can add one or two strides to a pointer by
  /// itself, so three fields share one pointer. The empty assembly hides that from the compiler,
  /// which would work out an offset for each of the stencil's 40 streams, and spill them.
  template <class Float>
  static STARQUAKE_KERNEL Float* address(Float* first, std::ptrdiff_t along, int index,
                                         std::ptrdiff_t stride) {
    using Byte = std::conditional_t<std::is_const_v<Float>, const char, char>;
    auto* base = reinterpret_cast<Byte*>(first + along);
    std::ptrdiff_t bytes = stride * std::ptrdiff_t{sizeof(float)};
    asm("" : "+r"(base));
    asm("" : "+r"(bytes) : "r"(along));
    if (index >= 3) {
      base += (index - index % 3) * bytes;
      asm("" : "+r"(base));
    }
    return reinterpret_cast<Float*>(base + index % 3 * bytes);
  }

  static STARQUAKE_KERNEL Lanes splat(float value) { return {hn::Set(Tag(), value)}; }
  static STARQUAKE_KERNEL Lanes load(const float* from) { return {hn::LoadU(Tag(), from)}; }
  /// Says that a load will follow. Here, row-inl.hpp has prefetched it long before.
  static STARQUAKE_KERNEL void announce(const float* /*from*/) {}
  template <int kShift>
  static STARQUAKE_KERNEL Lanes load_shifted(const float* from) {
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
    // Every shifted load would span two cache lines; joining the neighbouring vectors is faster.
    const float* low = kShift < 0 ? from - kCount : from;
    return {{_mm512_castsi512_ps(_mm512_maskz_alignr_epi32(0xFFFF, _mm512_loadu_si512(low + kCount),
                                                           _mm512_loadu_si512(low),
                                                           kShift & (kCount - 1)))}};
#else
    return load(from + kShift);
#endif
  }
  /// The same for a stencil that takes every shift, whose vectors then come from a few loads.
  template <int kShift>
  static STARQUAKE_KERNEL Lanes load_among(const float* from) {
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
    return load_shifted<kShift>(from);
#else
    constexpr int kRest = kShift & 3;
    const float* low = from + (kShift - kRest);
    if constexpr (kRest == 0) {
      return load(low);
    } else {
      return {hn::CombineShiftRightBytes<4 * kRest>(Tag(), load(low + 4).raw, load(low).raw)};
    }
#endif
  }
  [[nodiscard]] STARQUAKE_KERNEL Lanes reversed() const { return {hn::Reverse(Tag(), raw)}; }
  STARQUAKE_KERNEL void store(float* to) const { hn::StoreU(raw, Tag(), to); }

  /// The lanes [begin, end). Either may lie outside the vector.
  static STARQUAKE_KERNEL hn::Mask<Tag> mask(int begin, int end) {
    const hn::RebindToSigned<Tag> integers;
    const auto lane = hn::Iota(integers, 0);
    return hn::RebindMask(Tag(), hn::AndNot(hn::Lt(lane, hn::Set(integers, begin)),
                                            hn::Lt(lane, hn::Set(integers, end))));
  }
  /// Zero in the other lanes.
  [[nodiscard]] STARQUAKE_KERNEL Lanes between(int begin, int end) const {
    return {hn::IfThenElseZero(mask(begin, end), raw)};
  }
  /// Leaves the other lanes' values as they are, but may write them again.
  STARQUAKE_KERNEL void store_between(int begin, int end, float* to) const {
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
    hn::BlendedStore(raw, mask(begin, end), Tag(), to);
#else  // AMD's masked stores of 256 bits are slow
    hn::StoreU(hn::IfThenElse(mask(begin, end), raw, load(to).raw), Tag(), to);
#endif
  }
};

STARQUAKE_KERNEL Lanes operator+(Lanes a, Lanes b) { return {hn::Add(a.raw, b.raw)}; }
STARQUAKE_KERNEL Lanes operator-(Lanes a, Lanes b) { return {hn::Sub(a.raw, b.raw)}; }
STARQUAKE_KERNEL Lanes operator*(Lanes a, Lanes b) { return {hn::Mul(a.raw, b.raw)}; }

/// Correctly rounded.
STARQUAKE_KERNEL Lanes reciprocal(Lanes a) { return {hn::Div(Lanes::splat(1).raw, a.raw)}; }

/// `from` less half the bits of the size, as a float again.
STARQUAKE_KERNEL Lanes less_half_bits(std::uint32_t from, Lanes a) {
  const hn::RebindToUnsigned<Lanes::Tag> bits;
  const auto half = hn::ShiftRight<1>(hn::BitCast(bits, hn::Abs(a.raw)));
  return {hn::BitCast(Lanes::Tag(), hn::Sub(hn::Set(bits, from), half))};
}

/// a b + c with a single rounding, also where the processor has no instruction for it.
#if HWY_NATIVE_FMA
STARQUAKE_KERNEL Lanes fma(Lanes a, Lanes b, Lanes c) { return {hn::MulAdd(a.raw, b.raw, c.raw)}; }
#else
// Inlined, it would double the time that the kernels take to compile.
[[gnu::noinline, gnu::const]] static Lanes fma(Lanes a, Lanes b, Lanes c) {
  float values[3][Lanes::kCount];
  a.store(values[0]);
  b.store(values[1]);
  c.store(values[2]);
  for (int n = 0; n < Lanes::kCount; ++n) {
    values[2][n] = std::fma(values[0][n], values[1][n], values[2][n]);
  }
  return Lanes::load(values[2]);
}
#endif

/// The first `count` lanes of `a`, then those of `b`.
STARQUAKE_KERNEL Lanes first_lanes(int count, Lanes a, Lanes b) {
  return {hn::IfThenElse(Lanes::mask(0, count), a.raw, b.raw)};
}

}  // namespace starquake::STARQUAKE_TARGET
